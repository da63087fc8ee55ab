//! One real sshd on loopback, which stands for every node of a [`Site`]. Its logins are noisy.

use std::net::TcpListener;
use std::process::Command;

use crate::common::run;
use crate::site::{Running, Site, free_port, program, user, wait_until};

pub struct Sshd {
    _server: Running,
    _silent: TcpListener,
}

impl Sshd {
    /// A node that is named after a shell logs in with it. Three more hosts need no node: `locked` refuses the
    /// user's key, `stranger` has an unknown key of its own, and `silent` takes the call and says nothing.
    pub fn start(site: &Site, nodes: &[&str]) -> Option<Self> {
        let (sshd, ssh, keygen, root) =
            (program("sshd")?, program("ssh")?, program("ssh-keygen")?, site.root());
        for key in ["host-key", "user-key"] {
            let made =
                run(Command::new(&keygen).args(["-q", "-t", "ed25519", "-N", "", "-f"]).arg(site.path(key)));
            assert_eq!(made.status, 0, "{}", made.stderr);
        }
        // Only root's sshd wants this empty folder, which the system's service would have made.
        let _ = std::fs::create_dir("/run/sshd");
        site.write("banner", "Authorised use only\n");
        let login = format!(
            r#"shell=$(PATH=/usr/bin:/bin; command -v "$NODE" || command -v sh)
            . {root}/$NODE/env
            echo 'Welcome {{ "format": 1'; printf 'Device Name  no newline'; echo 'Quota is low' >&2
            XDG_CONFIG_HOME={root}/shells XDG_DATA_HOME={root}/shells "$shell" -c "$SSH_ORIGINAL_COMMAND"
            echo Goodbye"#
        );
        site.write_script("login", &login);
        let port = free_port();
        let settings = format!(
            "ListenAddress 127.0.0.1:{port}\nHostKey {root}/host-key\nAuthorizedKeysFile {root}/user-key.pub
            PidFile none\nStrictModes no\nUsePAM no\nPermitUserRC no\nMaxStartups 100\nBanner {root}/banner
            PasswordAuthentication no\nAcceptEnv NODE\nSetEnv HOME={root}\nForceCommand {root}/login\n"
        );
        site.write("sshd_config", &settings);
        let server =
            site.start("sshd", Command::new(sshd).args(["-D", "-e", "-f"]).arg(site.path("sshd_config")));
        wait_until("sshd listens", || server.log().contains("Server listening"));

        let silent = TcpListener::bind("127.0.0.1:0").unwrap();
        site.write("known", &format!("site {}", std::fs::read_to_string(site.path("host-key.pub")).unwrap()));
        let own: String = nodes.iter().map(|node| format!("Host {node}\nSetEnv NODE={node}\n")).collect();
        let settings = format!(
            "{own}Host locked\nPubkeyAuthentication no\nHost stranger\nHostKeyAlias stranger\nHost silent\nPort {}
            Host *\nHostName 127.0.0.1\nPort {port}\nUser {}\nIdentityFile {root}/user-key\nIdentityAgent none
            HostKeyAlias site\nUserKnownHostsFile {root}/known\nGlobalKnownHostsFile none
            KexAlgorithms curve25519-sha256\nRequestTTY force\nRemoteCommand echo for logins only\n",
            silent.local_addr().unwrap().port(),
            user()
        );
        site.write("ssh_config", &settings);
        site.wrap("ssh", &format!("exec {} -F {root}/ssh_config", ssh.display()));
        Some(Self { _server: server, _silent: silent })
    }
}
