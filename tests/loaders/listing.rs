//! The probe lists the platforms that clinfo gets, in its order.

use common::{Driver, needs_program};

use super::*;

impl Bench {
    fn listed(&self, variables: Variables) -> (Vec<String>, String) {
        let profile = self.clscope(variables, &["show"]);
        let name = |platform: &Value| platform["properties"]["CL_PLATFORM_NAME"].as_str().unwrap().into();
        (profile["platforms"].as_array().unwrap().iter().map(name).collect(), profile["warnings"].to_string())
    }

    /// Asserts that both list the same platforms, and gives how many.
    #[track_caller]
    fn agreed(&self, variables: Variables) -> usize {
        let clinfo = run(self.command("clinfo", variables).arg("--list")).stdout;
        let theirs: Vec<&str> = clinfo
            .lines()
            .filter_map(|line| Some(line.strip_prefix("Platform #")?.split_once(": ")?.1))
            .collect();
        assert_eq!(self.listed(variables).0, theirs, "{:?} with {variables:?}", self.loader);
        theirs.len()
    }
}

fn beside_clinfo(loader: Loader) -> Option<Bench> {
    needs_program("clinfo").and_then(|_| Bench::new(loader))
}

#[test]
fn each_variable_counts_as_far_as_the_loader_heeds_it() {
    const VENDORS: &str = "OCL_ICD_VENDORS";
    const FILENAMES: &str = "OCL_ICD_FILENAMES";
    // The platforms under ocl-icd, the Khronos loader and NVIDIA's.
    let cases: [(Variables, [usize; 3]); 13] = [
        (&[], [3, 3, 3]),
        (&[(VENDORS, "@other/")], [1, 1, 1]),
        (&[(VENDORS, "@other")], [1, 1, 0]),
        (&[(VENDORS, "")], [3, 0, 0]),
        (&[(VENDORS, "@absent/")], [0, 0, 0]),
        (&[(VENDORS, "@other/d.icd")], [1, 0, 0]),
        (&[(VENDORS, "b.icd")], [1, 0, 0]),
        (&[(VENDORS, "@libd.so")], [1, 0, 0]),
        (&[("OPENCL_VENDOR_PATH", "@other")], [1, 3, 3]),
        (&[(FILENAMES, "@libd.so")], [3, 4, 4]),
        (&[(FILENAMES, "@libz.so::@libd.so:@liba.so")], [3, 4, 4]),
        (&[(FILENAMES, "@libb.so"), (VENDORS, "")], [3, 1, 1]),
        (&[(FILENAMES, "@libb.so"), (VENDORS, "@other/")], [1, 2, 2]),
    ];
    for (column, loader) in [Loader::System, Loader::Khronos, Loader::Nvidia].into_iter().enumerate() {
        let Some(bench) = beside_clinfo(loader) else { return };
        bench.write("other/d.icd", bench.driver("d", &[]).unwrap());
        for (variables, counts) in cases {
            assert_eq!(bench.agreed(variables), counts[column], "{loader:?} with {variables:?}");
        }
    }
}

#[test]
fn an_entry_counts_as_far_as_the_loader_can_read_it() {
    for (loader, counts) in [(Loader::System, [2, 2, 3, 3, 3]), (Loader::Khronos, [2, 2, 2, 2, 3])] {
        let Some(bench) = beside_clinfo(loader) else { return };
        let library = bench.path("liba.so");
        fs::copy(&library, bench.path("lib:a.so")).unwrap();
        let entries = [
            format!("\u{FEFF}{library}\n"),
            format!("{library}\r\n"),
            format!("{library}\n\n"),
            format!("{library}\n# remark\n"),
            bench.path("lib:a.so"),
        ];
        for (entry, count) in entries.iter().zip(counts) {
            bench.write("etc/OpenCL/vendors/a.icd", entry);
            assert_eq!(bench.agreed(&[]), count, "{loader:?} with {entry:?}");
        }
    }
}

#[test]
fn only_ocl_icd_puts_gpus_first_and_only_unless_told_not_to() {
    let Some(pocl) = Driver::Pocl.library() else { return };
    for loader in [Loader::System, Loader::Khronos] {
        let Some(bench) = beside_clinfo(loader) else { return };
        // Whichever entry the folder gives first.
        let first = fs::read_dir(bench.path("etc/OpenCL/vendors")).unwrap().next().unwrap().unwrap();
        fs::write(first.path(), &pocl).unwrap();
        for (order, is_sorted) in [("devices", loader == Loader::System), ("none", false)] {
            let variables = [("OCL_ICD_PLATFORM_SORT", order)];
            assert_eq!(bench.agreed(&variables), 3);
            assert_eq!(bench.listed(&variables).0[0].starts_with("Portable"), !is_sorted);
        }
    }
}

#[test]
fn under_a_layer_that_moves_platforms_the_order_is_the_layers() {
    let Some(bench) = beside_clinfo(Loader::Khronos) else { return };
    let before = bench.listed(&[]).0;
    let rules = ["0:0", "0:1"].map(|position| json!({"match": {"position": position}, "hide": true}));
    bench.write("set.json", json!({"format": "clscope-tailoring", "version": 1, "rules": rules}).to_string());
    let mut command = bench.command(env!("CARGO_BIN_EXE_clscope"), &[]);
    let lines = run(command.args(["run", "set.json", "--env", "--shell", "plain"])).stdout;
    let variables: Vec<(&str, &str)> = lines.lines().filter_map(|line| line.split_once('=')).collect();
    assert_eq!(bench.agreed(&variables), 3);
    assert_eq!(bench.listed(&variables).0[2], before[0]);
}

#[test]
fn a_variable_that_costs_every_driver_gets_a_warning() {
    let Some(bench) = Bench::new(Loader::Nvidia) else { return };
    assert!(bench.listed(&[("OCL_ICD_VENDORS", "@etc/OpenCL/vendors")]).1.contains("needs a slash"));
    assert_eq!(bench.listed(&[("OCL_ICD_VENDORS", "@etc/OpenCL/vendors/")]).1, "[]");
}

#[test]
fn a_loader_that_crashes_without_drivers_costs_none_of_them() {
    let Some(bench) = Bench::new(Loader::Fragile) else { return };
    let (platforms, warnings) = bench.listed(&[("OCL_ICD_VENDORS", "@etc/OpenCL/vendors")]);
    assert_eq!(platforms.len(), 3);
    assert!(warnings.contains("The OpenCL loader crashed") && !warnings.contains("driver"), "{warnings}");
}

#[test]
fn a_crashing_layer_is_named_and_the_drivers_are_read_without_it() {
    for (loader, entry, variables) in [
        (Loader::Khronos, "etc/OpenCL/layers/x.lay", &[][..]),
        (Loader::Khronos, "more/x.lay", &[("OPENCL_LAYER_PATH", "@more")]),
        (Loader::System, "unread/x.lay", &[("OPENCL_LAYERS", "@libcrashing.so")]),
    ] {
        let Some(bench) = Bench::new(loader) else { return };
        bench.install_crashing_layer(entry);
        let (platforms, warnings) = bench.listed(variables);
        assert_eq!(platforms.len(), 3);
        assert!(
            warnings.contains("libcrashing.so crashed") && !warnings.contains("The driver"),
            "{warnings}"
        );
    }
}

#[test]
fn measuring_finds_its_device_again_under_each_loader() {
    let Some(pocl) = Driver::Pocl.library() else { return };
    for loader in [Loader::Khronos, Loader::Nvidia] {
        let Some(bench) = Bench::new(loader) else { return };
        let profile =
            bench.clscope(&[("OCL_ICD_FILENAMES", &pocl)], &["measure", "-d", "0:0", "--only", "runs"]);
        assert_eq!(
            profile["platforms"][0]["devices"][0]["self_test"]["runs"]["result"], "passed",
            "{profile:#}"
        );
    }
}
