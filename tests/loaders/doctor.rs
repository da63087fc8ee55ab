//! The Doctor reasons from the loader that programs really get, and its fixes work under it.

use super::*;

fn findings<'a>(diagnosis: &'a Value, severity: &'a str) -> impl Iterator<Item = &'a Value> {
    diagnosis["findings"].as_array().unwrap().iter().filter(move |finding| finding["severity"] == severity)
}

impl Bench {
    /// The only finding that is broken has this id and these words. Gives the diagnosis.
    #[track_caller]
    fn breaks(&self, variables: Variables, id: &str, words: &str) -> Value {
        let diagnosis = self.clscope(variables, &["doctor"]);
        let broken: Vec<&Value> = findings(&diagnosis, "broken").collect();
        assert!(
            broken.len() == 1 && broken[0]["id"] == id && broken[0].to_string().contains(words),
            "{diagnosis:#}"
        );
        diagnosis
    }

    /// Runs the first finding's command as a user would, and then the Doctor in the same shell.
    #[track_caller]
    fn is_cured(&self, variables: Variables, diagnosis: &Value) {
        let fix = diagnosis["findings"][0]["command"].as_str().unwrap();
        let script = format!("{{ {fix}; }} >/dev/null && exec \"$0\" doctor --timeout 120");
        let after = run(self.command("sh", variables).args(["-c", &script, env!("CARGO_BIN_EXE_clscope")]));
        assert_eq!(after.status, 0, "{fix}\n{}{}", after.stdout, after.stderr);
    }
}

#[test]
fn a_folder_that_the_loader_cannot_follow_is_the_cause() {
    for (loader, value, words) in [
        (Loader::Nvidia, "@etc/OpenCL/vendors", "needs a slash"),
        (Loader::Khronos, "@etc/OpenCL/vendors/a.icd", "only a folder"),
        (Loader::Khronos, "", "set and empty"),
    ] {
        let Some(bench) = Bench::new(loader) else { return };
        let variables = [("OCL_ICD_VENDORS", value)];
        bench.is_cured(&variables, &bench.breaks(&variables, "variable-misread", words));
    }
}

#[test]
fn a_variable_is_called_ignored_only_by_the_loaders_that_ignore_it() {
    let variables = [
        ("OPENCL_VENDOR_PATH", "@etc/OpenCL/vendors"),
        ("OCL_ICD_FILENAMES", "@liba.so"),
        ("OPENCL_LAYERS", "libm.so.6"),
    ];
    for (loader, expected) in [
        (Loader::System, &["OCL_ICD_FILENAMES"][..]),
        (Loader::Khronos, &["OPENCL_VENDOR_PATH"]),
        (Loader::Nvidia, &["OPENCL_VENDOR_PATH", "OPENCL_LAYERS"]),
    ] {
        let Some(bench) = Bench::new(loader) else { return };
        let diagnosis = bench.clscope(&variables, &["doctor"]);
        let all = diagnosis["findings"].as_array().unwrap().iter();
        let ignored = all.filter_map(|it| it["title"].as_str()?.strip_prefix("This loader ignores "));
        assert_eq!(ignored.collect::<Vec<_>>(), expected);
        assert_eq!(findings(&diagnosis, "broken").count(), 0, "{diagnosis:#}");
    }
}

#[test]
fn an_undefined_symbol_keeps_a_driver_out_where_all_are_bound_at_once() {
    for loader in [Loader::System, Loader::Khronos, Loader::Nvidia] {
        let Some(bench) = Bench::new(loader) else { return };
        bench.write("undefined.c", "void no_such_function(void); void unused(void) { no_such_function(); }");
        bench.driver("a", &["-DFAULT=NONE", "-DPLACE=0", "-Wl,-z,lazy", &bench.path("undefined.c")]);
        if loader == Loader::System {
            assert_eq!(bench.clscope(&[], &["doctor"])["drivers"][0]["state"], "fine");
        } else {
            bench.breaks(&[], "library-unloadable", "no_such_function");
        }
    }
}

#[test]
fn an_entry_with_a_byte_order_mark_or_a_second_line_is_written_again() {
    let Some(bench) = Bench::new(Loader::Khronos) else { return };
    let line = bench.path("liba.so\n");
    let utf16 = format!("\u{FEFF}{line}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for entry in [format!("\u{FEFF}{line}").into_bytes(), utf16, format!("{line}# remark\n").into_bytes()] {
        bench.write("etc/OpenCL/vendors/a.icd", entry);
        bench.is_cured(&[], &bench.breaks(&[], "entry-stray-characters", "a.icd"));
    }
}

#[test]
fn a_rival_is_found_and_kept_out_under_each_loader() {
    for loader in [Loader::Khronos, Loader::Nvidia] {
        let Some(bench) = Bench::new(loader) else { return };
        // The loader takes its first driver from the variable, so that the rival is there before the other.
        let variables = [("OCL_ICD_FILENAMES", "@libd.so")];
        let rival = format!("-DRIVAL={:?}", bench.driver("d", &[]).unwrap());
        bench.driver("a", &["-DFAULT=REFUSE", "-DPLACE=BESIDE_RIVAL", &rival, "-ldl"]);
        bench.is_cured(&variables, &bench.breaks(&variables, "driver-vanishes", "\"a vanishes beside d\""));
    }
}

#[test]
fn the_layer_that_crashes_is_named_wherever_it_comes_from_and_no_driver_is() {
    for (entry, folder) in [("etc/OpenCL/layers/x.lay", None), ("more/x.lay", Some("@more"))] {
        let Some(bench) = Bench::new(Loader::Khronos) else { return };
        let Some(sound) = bench.machine.compile("other_layer.c", &["-shared", "-fPIC"]) else { return };
        bench.install_crashing_layer(entry);
        let mut variables = vec![("OPENCL_LAYERS", sound.to_str().unwrap())];
        variables.extend(folder.map(|folder| ("OPENCL_LAYER_PATH", folder)));
        let diagnosis = bench.breaks(&variables, "loader-fault", entry);
        assert!(!diagnosis["findings"][0].to_string().contains("other_layer"), "{diagnosis:#}");
        assert!(diagnosis["drivers"].as_array().unwrap().iter().all(|row| row["state"] == "fine"));
        bench.is_cured(&variables, &diagnosis);
    }
}

#[test]
fn a_layer_that_crashes_only_at_work_is_told_from_a_driver_that_crashes_too() {
    let Some(bench) = Bench::new(Loader::System) else { return };
    let Some(layer) = bench.machine.faulty_layer() else { return };
    bench.driver("b", &["-DFAULT=ABORT", "-DPLACE=ON_LOAD"]);
    let variables = [("OPENCL_LAYERS", layer.to_str().unwrap()), ("FAULT", "compiler-crash")];
    let diagnosis = bench.clscope(&variables, &["doctor"]);
    let broken: Vec<Value> =
        findings(&diagnosis, "broken").map(|it| json!([it["id"], it["drivers"]])).collect();
    assert_eq!(json!(broken), json!([["loader-fault", []], ["driver-crashes", [1]]]), "{diagnosis:#}");
}

#[test]
fn a_kernel_that_fails_is_traced_to_one_layer_or_else_to_its_driver() {
    let Some(bench) = Bench::new(Loader::System) else { return };
    let Some(faulty) = bench.machine.faulty_layer() else { return };
    let Some(sound) = bench.machine.compile("other_layer.c", &["-shared", "-fPIC"]) else { return };
    bench.driver("a", &["-DFAULT=REFUSE", "-DPLACE=IN_QUEUE"]);
    let diagnosis = bench.breaks(&[("OPENCL_LAYERS", sound.to_str().unwrap())], "kernel-fails", "Queue");
    assert!(!diagnosis["findings"][0].to_string().contains("layer"), "{diagnosis:#}");

    let layers = format!("{}:{}", sound.display(), faulty.display());
    let diagnosis = bench.clscope(&[("OPENCL_LAYERS", &layers), ("FAULT", "queue")], &["doctor"]);
    let broken: Vec<Value> =
        findings(&diagnosis, "broken").map(|it| json!([it["id"], it["drivers"]])).collect();
    assert_eq!(json!(broken), json!([["loader-fault", []], ["kernel-fails", [0]]]), "{diagnosis:#}");
    let blamed = diagnosis["findings"][0].to_string();
    assert!(blamed.contains("faulty_layer") && !blamed.contains("other_layer"), "{blamed}");
}

#[test]
fn a_driver_that_crashes_just_once_gets_neither_a_layer_nor_the_library_path_blamed() {
    let Some(bench) = Bench::new(Loader::System) else { return };
    let Some(sound) = bench.machine.compile("other_layer.c", &["-shared", "-fPIC"]) else { return };
    let once =
        r#"__attribute__((constructor)) static void once(void) { if (!mkdir("crashed", 0700)) abort(); }"#;
    bench.write("once.c", format!("#include <stdlib.h>\n#include <sys/stat.h>\n{once}"));
    bench.driver("a", &["-DFAULT=NONE", "-DPLACE=0", &bench.path("once.c")]);
    bench.breaks(&[("OPENCL_LAYERS", sound.to_str().unwrap())], "driver-crashes", "a.icd");
}
