//! The layer as loaders other than ocl-icd call it, and what the loaders do to its variable.

use common::loader::Loader;

use super::*;

/// `clscope run SET` under this loader, to be completed.
fn run_under(bench: &Bench, loader: Loader) -> Option<Command> {
    let mut command = bench.run();
    command.env("LD_LIBRARY_PATH", bench.machine.loader(loader)?);
    Some(command)
}

fn client_under(bench: &Bench, loader: Loader, task: &str) -> Option<Command> {
    let mut command = run_under(bench, loader)?;
    command.arg("--").arg(bench.client()?).arg(task);
    Some(command)
}

fn renaming() -> Option<Bench> {
    Bench::new(json!([{"set": {"NAME": "Tern"}}]))
}

#[test]
fn each_loader_starts_the_layer_and_children_keep_all_layers() {
    let Some(bench) = renaming() else { return };
    let Some(other) = bench.machine.compile("other_layer.c", &["-shared", "-fPIC"]) else { return };
    let others = format!("{}:{}", bench.machine.path("libgone.so").display(), other.display());
    for loader in [Loader::System, Loader::OlderKhronos, Loader::Khronos] {
        let Some(mut command) = client_under(&bench, loader, "parent") else { return };
        let ran = succeeded(run(command.env("OPENCL_LAYERS", &others)));
        assert_saw(&ran, &["name=Tern", "clock=1234"]);
        let layers = ran.stdout.lines().next().unwrap();
        assert!(
            layers.starts_with(&format!("layers={others}:")) && layers.matches(':').count() == 2,
            "{layers}"
        );
    }
}

#[test]
fn the_layer_starts_again_when_a_program_reopens_the_loader() {
    let Some(bench) = renaming() else { return };
    let Some(client) = bench.machine.compile("reopening_client.c", &["-ldl"]) else { return };
    for loader in [Loader::System, Loader::OlderKhronos, Loader::Khronos] {
        let Some(mut command) = run_under(&bench, loader) else { return };
        assert_saw(&succeeded(run(command.arg("--").arg(&client))), &["time 1=Tern", "time 2=Tern"]);
    }
}

#[test]
fn a_second_loader_beside_the_first_is_told_that_it_goes_untailored() {
    let Some(bench) = renaming() else { return };
    let Some(client) = bench.machine.compile("reopening_client.c", &["-ldl"]) else { return };
    let Some(second) = bench.machine.loader(Loader::Khronos) else { return };
    let ran = bench.under_layer(client, &[second.join("libOpenCL.so.1").to_str().unwrap()]);
    assert_saw(&ran, &["time 1=Tern"]);
    assert!(ran.stderr.contains("NOT tailored: it already serves another"), "{}", ran.stderr);
}

#[test]
fn a_hidden_device_gets_no_context_where_the_loader_refuses_a_null_platform() {
    let hide_pocl = json!({"match": {"name": "pthread"}, "hide": true});
    let Some(bench) = Bench::new(json!([hide_pocl])) else { return };
    let Some(mut command) = client_under(&bench, Loader::Khronos, "lists") else { return };
    let facts = ["null all=-32", "null all context=-1", "null default context=-1", "null cpu context=-1"];
    assert_saw(&run(&mut command), &facts);

    // PoCL is the loader's first platform, and another takes its place.
    let Some(bench) = Bench::beside(&[Driver::Oclgrind], json!([hide_pocl])) else { return };
    let (Some(mut command), Some(pocl)) =
        (client_under(&bench, Loader::Khronos, "lists"), Driver::Pocl.library())
    else {
        return;
    };
    let facts =
        ["first all=Oclgrind Simulator", "null all context=Oclgrind Simulator", "null invalid context=-31"];
    assert_saw(&run(command.env("OCL_ICD_FILENAMES", pocl)), &facts);
}

#[test]
fn a_context_without_a_platform_goes_by_the_tailored_type() {
    let Some(bench) = Bench::new(json!([{"set": {"NAME": "Tern", "TYPE": "GPU"}}])) else { return };
    let Some(mut command) = client_under(&bench, Loader::Khronos, "lists") else { return };
    assert_saw(&run(&mut command), &["null gpu=-32", "null gpu context=Tern", "null cpu context=-1"]);
}

#[test]
fn suggested_work_groups_are_those_that_a_launch_would_get() {
    let fields = json!({"MAX_WORK_GROUP_SIZE": 64, "MAX_WORK_ITEM_SIZES": [64, 8, 8]});
    let Some(bench) = Bench::new(json!([{"set": fields}])) else { return };
    let Some(mut command) = client_under(&bench, Loader::Khronos, "suggestions") else { return };
    let facts = [
        "small=4x2",
        "awkward=3x8",
        "by the extension=64x1",
        "required=-54",
        "not offered=0",
        "2 sub-groups=64",
        "3 sub-groups=0",
    ];
    assert_saw(&run(&mut command), &facts);
}

#[test]
fn free_memory_fits_the_room_given_as_on_amds_driver() {
    let Some(bench) = Bench::new(json!([{"set": {"GLOBAL_FREE_MEMORY_AMD": [900, 500]}}])) else { return };
    let Some(client) = bench.client() else { return };
    let facts = ["1 halves=-30 0 0 in 0", "2 halves=0 900 0 in 1", "4 halves=0 900 500 in 2"];
    assert_saw(&bench.under_layer(client, &["free_memory"]), &facts);
}

#[test]
fn cudas_loader_is_refused_with_the_folder_to_take_off_the_path() {
    let Some(bench) = renaming() else { return };
    let Some(mut command) = run_under(&bench, Loader::Nvidia) else { return };
    let ran =
        run(command.env("OCL_ICD_VENDORS", bench.machine.path("vendors/")).args(["--", "echo", "started"]));
    assert_eq!((ran.status, ran.stdout.as_str()), (2, ""));
    let advice = format!("CUDA. Take {} off the library path", bench.machine.path("Nvidia").display());
    assert!(ran.stderr.contains(&advice), "{}", ran.stderr);
}
