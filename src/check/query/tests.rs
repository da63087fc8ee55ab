use proptest::prelude::*;

use super::parse::{DEEPEST, LONGEST};
use super::*;
use crate::catalog::Prop::{self, *};
use crate::catalog::{Metric, Scope};
use crate::check::tests::{Subject, any_subject};
use crate::profile::Support::{self, No, Unknown, Yes};
use crate::profile::badges::Badge;
use crate::profile::measured::{Figure, Rate};
use crate::profile::tests::seeded;
use crate::profile::{Bound, Certainty, Located};

fn parsed(text: &str) -> Query {
    Query::parse(text, &Vocabulary::default()).unwrap_or_else(|mistake| panic!("{text}: {mistake}"))
}

fn mistake(text: &str) -> Mistake {
    Query::parse(text, &Vocabulary::default()).expect_err(text)
}

fn assert_answers(subject: &Subject, expected: Support, queries: &[&str]) {
    for text in queries {
        assert_eq!(parsed(text).ask(&[subject.at()]).answers, [expected], "{text}");
    }
}

fn radeon() -> Subject {
    Subject::gpu("2.0").listing("cl_khr_fp64 cl_APPLE_gl_sharing").with(&[
        (CL_DEVICE_NAME, "gfx1030"),
        (CL_DEVICE_BOARD_NAME_AMD, "AMD Radeon RX 6800 XT"),
        (CL_DEVICE_VENDOR, "Advanced Micro Devices, Inc."),
        (CL_DEVICE_GLOBAL_MEM_SIZE, "8 GiB"),
        (CL_DEVICE_MAX_COMPUTE_UNITS, "36"),
        (CL_DEVICE_MAX_CLOCK_FREQUENCY, "2000"),
        (CL_DEVICE_MAX_WORK_ITEM_SIZES, "1024 1024 64"),
        (CL_DEVICE_IMAGE_SUPPORT, "true"),
        (CL_DEVICE_HOST_UNIFIED_MEMORY, "false"),
        (CL_PLATFORM_NAME, "AMD Accelerated Parallel Processing"),
    ])
}

fn measured(mut subject: Subject, metric: Metric, value: f64) -> Subject {
    let figure = Figure::Measured(Rate { value, ..Rate::default() });
    subject.0.platforms[0].devices[0].measured.figures.insert(metric, figure);
    subject
}

#[rustfmt::skip]
const TRUE_OF_RADEON: &[&str] = &[
    "fp64", "FP64", "has fp64", "fp64 = yes", "fp16 = no", "gpu", "class = GPU", "CL_KHR_FP64", "cl_apple_gl_sharing",
    "not unified memory", "!Unified-Memory", "image_support", "memory >= 8 GiB", "memory≥8GB", "Memory => 8g",
    "vram = 8,192 MiB", "memory > 7.5gb", "memory<=8589934592", "opencl >= 2.0", "opencl = 2", "opencl > 1.2",
    "opencl < 2.1", "opencl < 3.0", "opencl is not 3.0", "CL_DEVICE_MAX_COMPUTE_UNITS > 20", "compute units < 37",
    "cl_device_max_compute_units == 36", "clock >= 2 GHz", "max_work_item_sizes >= 256x256x64", "amd",
    "vendor: AMD", "vendor != nvidia", "name = RX 6800", "name contains “gfx10”", "'6800 xt'", "platform = amd",
    "extensions contains int32", "fp32 >= 10 TFLOPS", "fp32<20tflop/s", "fp16 < 1 GFLOPS", "gpu, fp64, and images",
    "cpu and fp16 or gpu", "gpu or cpu && fp16", "not (cpu or fp16)", "gpu or ecc", "\u{feff}gpu\n\tAND\u{a0}fp64",
];

#[test]
fn a_query_reads_as_people_type_it() {
    assert_answers(&radeon(), Yes, TRUE_OF_RADEON);
    assert_answers(&radeon(), Yes, &["all", " ALL "]);
    #[rustfmt::skip]
    assert_answers(&radeon(), No, &[
        "fp16", "cpu", "npu", "not fp64", "memory > 8 GiB", "memory < 8 GiB", "units > 36", "units != 36",
        "opencl > 2.0", "opencl < 2.0", "opencl > 2", "opencl = 2.1", "nvidia", "name = GeForce", "fp32 > 20 TFLOPS",
        "fp16 > 1 GFLOPS", "(gpu or cpu) and fp16", "not gpu and fp16", "ecc and cpu", "cl_wren_new_thing",
    ]);
}

#[test]
fn unknown_is_not_no_even_under_not() {
    for text in TRUE_OF_RADEON {
        assert_answers(&Subject::blank(), Unknown, &[text, &format!("not ({text})")]);
    }
    assert_answers(&radeon(), Unknown, &["ecc", "not ecc", "gpu and ecc", "cpu or ecc", "fp64 > 1 GFLOPS"]);
    let doubtful = (radeon().with(&[(CL_DEVICE_MAX_CLOCK_FREQUENCY, "0")]))
        .doubtful(CL_DEVICE_GLOBAL_MEM_SIZE, "8 GiB", Certainty::Approximate)
        .doubtful(CL_DEVICE_EXTENSIONS, "cl_khr_fp64", Certainty::PossiblyCut);
    let open =
        ["clock < 100", "clock > 100", "fp32 > 0", "memory >= 8 GiB", "memory < 8 GiB", "not cl_khr_fp16"];
    assert_answers(&doubtful, Unknown, &open);
    assert_answers(&doubtful, Yes, &["memory > 7 GiB", "memory < 9 GiB", "fp64"]);
}

#[test]
fn an_absurd_value_decides_nothing() {
    let absurd =
        radeon().with(&[(CL_DEVICE_MAX_COMPUTE_UNITS, "9999"), (CL_DEVICE_MAX_CLOCK_FREQUENCY, "1")]);
    let open =
        ["units > 100", "units < 100", "not units = 9999", "clock < 500 MHz", "clock > 1 GHz", "fp32 > 0"];
    assert_answers(&absurd, Unknown, &open);
    assert_eq!(
        parsed("clock < 500 MHz").explain(absurd.at()),
        "CL_DEVICE_MAX_CLOCK_FREQUENCY is 1 MHz, which no hardware has"
    );
}

#[test]
fn version_2_has_what_version_3_made_optional() {
    #[rustfmt::skip]
    let features = [
        "generic_address_space", "non_uniform_work_groups", "work_group_collectives", "acquire_release_atomics",
        "sequential_atomics", "device_wide_atomics", "all_device_atomics",
    ];
    for (version, expected) in [("1.2", No), ("2.0", Yes), ("2.1", Yes), ("3.0", Unknown)] {
        assert_answers(&Subject::gpu(version), expected, &features);
    }
    let (two, three) = (Subject::gpu("2.0"), Subject::gpu("3.0"));
    let denying = two.clone().with(&[(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, "false")]);
    assert_answers(&denying, No, &features[..1]);
    let queues = [(CL_DEVICE_MAX_PIPE_ARGS, "16"), (CL_DEVICE_MAX_ON_DEVICE_QUEUES, "1")];
    let floor = Subject::merged(&[&two.with(&queues), &three.with(&queues)], Bound::Floor);
    assert_answers(&floor, Yes, &["opencl >= 2.0"]);
    assert_answers(&floor, Unknown, &features);
}

#[test]
fn a_query_that_does_not_apply_passes_no_comparison() {
    assert_answers(
        &Subject::gpu("1.2"),
        No,
        &["max_pipe_args > 0", "max_pipe_args < 9", "max_pipe_args = 0"],
    );
}

#[test]
fn a_measured_figure_wins_over_the_estimate_and_says_so() {
    let (query, slow) = (parsed("fp32 >= 1.1 TFLOPS"), measured(radeon(), Metric::Fp32, 1100.0));
    assert_eq!(query.explain(radeon().at()), "FP32 is 18.4 TFLOPS (estimated)");
    assert_eq!(query.explain(slow.at()), "FP32 is 1.10 TFLOPS (measured)");
    assert_answers(&slow, Yes, &["fp32 >= 1.1 TFLOPS", "fp32 <= 1,100 GFLOPS"]);
    assert_answers(&slow, No, &["fp32 > 1.1 TFLOPS"]);
    let quick = measured(measured(radeon(), Metric::LaunchLatency, 7.9), Metric::MemoryBandwidth, 548.0);
    assert_answers(
        &quick,
        Yes,
        &["launch latency < 8us", "launch_latency > 7000 ns", "bandwidth > 0.5 TB/s"],
    );
}

#[test]
fn a_floor_says_yes_only_where_each_of_its_devices_does() {
    let floor = Subject::merged(&[&radeon(), &radeon().listing("")], Bound::Floor);
    assert_answers(&floor, No, &["fp64"]);
    assert_answers(&floor, Unknown, &["not fp64", "not name = gfx", "fp32 > 0"]);
}

#[test]
fn a_mistake_has_its_place_and_a_suggestion() {
    for (text, marked, corrected) in [
        ("gpu and memroy >= 8 GiB", "memroy", "gpu and memory >= 8 GiB"),
        ("memory ≥ 8GB and fp46", "fp46", "memory ≥ 8GB and fp64"),
        ("cl_khr_pf16", "cl_khr_pf16", "cl_khr_fp16"),
        ("CL_DEVICE_MAX_COMPUTE_UNIT > 2", "CL_DEVICE_MAX_COMPUTE_UNIT", "CL_DEVICE_MAX_COMPUTE_UNITS > 2"),
        ("memory >= 8", "8", "memory >= 8 GiB"),
        ("memory >= 1,5 GiB", "1,5 GiB", "memory >= 1.5 GiB"),
        ("fp32 > 100", "100", "fp32 > 100 GFLOPS"),
        ("opencl 2.0", "opencl 2.0", "opencl >= 2.0"),
        ("gpu fp64", "fp64", "gpu and fp64"),
        ("gpu adn fp64", "adn", "gpu and fp64"),
        ("memory > 8 GiB fp64", "fp64", "memory > 8 GiB and fp64"),
        ("vendor = amd fp64", "fp64", "vendor = amd and fp64"),
        ("-cpu", "-", "not cpu"),
        ("gpu)", ")", "gpu"),
        ("name = \"RX", "\"RX", "name = \"RX\""),
        ("rtx 4090", "rtx 4090", "name = \"rtx 4090\""),
    ] {
        let mistake = mistake(text);
        assert_eq!(
            (&text[mistake.span.clone()], mistake.corrected(text).as_deref()),
            (marked, Some(corrected))
        );
        parsed(corrected);
    }
    for (text, column, words) in [
        ("", 1, "a condition is missing"),
        ("gpu and", 8, "a condition is missing"),
        ("gpu and (fp64", 9, "not closed"),
        ("memory >=", 10, "a value is missing"),
        ("memory", 1, "needs a comparison"),
        ("memory ≥ 8 MHz", 10, "is not a size"),
        ("fp32 > 8 GiB", 8, "TFLOPS"),
        ("units < 0", 9, "never"),
        ("units > 4294967295", 9, "never"),
        ("vendor > 3", 8, "does not fit"),
        ("images > 3", 8, "cannot be compared"),
    ] {
        let mistake = mistake(text);
        assert!(mistake.column(text) == column && mistake.message.contains(words), "{text}: {mistake:?}");
    }
}

#[test]
fn a_device_s_own_extension_is_never_a_slip() {
    let subject = radeon().listing("cl_khr_fp61");
    let vocabulary = Vocabulary::of(&[subject.at()]);
    assert_eq!(Query::parse("CL_KHR_FP61", &vocabulary).unwrap().ask(&[subject.at()]).counts.yes, 1);
    assert!(vocabulary.complete("cl_khr_fp6", 10).candidates.iter().any(|it| it.text == "cl_khr_fp61"));
    assert_answers(&subject, Yes, &["extensions has cl_khr_fp61", "extensions has CL_KHR_FP61"]);
}

#[test]
fn deep_and_huge_queries_are_refused_and_the_deepest_can_be_saved() {
    assert!(mistake(&"(".repeat(LONGEST)).message.contains("nested"));
    assert!(mistake(&"not ".repeat(1000)).message.contains("nested"));
    assert!(mistake(&"gpu or ".repeat(100_000)).message.contains("longer"));
    let deepest =
        format!("{}gpu or gpu and opencl != 2.0{}", "gpu or gpu and (".repeat(DEEPEST), ")".repeat(DEEPEST));
    let needs = parsed(&deepest).to_needs("deep").unwrap();
    assert_eq!(Needs::from_json(&needs.to_json()), Ok(needs));
}

#[test]
fn every_offered_name_is_understood_as_itself() {
    let vocabulary = Vocabulary::default();
    for term in vocabulary.terms() {
        let text = match term.meaning {
            vocabulary::Meaning::Holds(_) => term.name.clone(),
            vocabulary::Meaning::Compared(subject) => {
                format!("{} {}", term.name, comparison::example(subject))
            }
        };
        assert!(parsed(&text).to_string().starts_with(&term.name), "{text}");
    }
}

/// Saved needs hold these.
#[test]
fn badges_keep_their_keys() {
    let keys = "fp64 fp16 images 3d_image_writes svm_coarse svm_fine svm_system unified_memory ecc sub_groups spir_v \
        64_bit_atomics float_atomics integer_dot_product out_of_order_queues device_enqueue pipes graphics_interop \
        compiler shared_virtual_memory generic_address_space program_scope_variables non_uniform_work_groups \
        work_group_collectives core_sub_groups intermediate_language acquire_release_atomics sequential_atomics \
        device_wide_atomics all_device_atomics read_write_images 2d_images_from_buffers depth_images writes_to_3d_images";
    keys.split(' ').for_each(|key| assert!(Badge::named(key).is_some(), "{key}"));
}

#[test]
fn completion_fits_the_place_of_the_cursor() {
    for (typed, completed) in [
        ("gpu and mem^", "gpu and memory "),
        ("memory ≥ 8GB and (unif^ied or fp64)", "memory ≥ 8GB and (unified_memory or fp64)"),
        ("khr_fp1^", "cl_khr_fp16 "),
        ("gpu a^", "gpu and "),
        ("memory ^", "memory >= "),
        ("vendor = nv^", "vendor = NVIDIA "),
    ] {
        let (query, cursor) = (typed.replace('^', ""), typed.find('^').unwrap());
        let completions = Vocabulary::default().complete(&query, cursor);
        assert_eq!(completions.accept(&query, &completions.candidates[0]).0, completed);
    }
    for query in ["name = \"mem", "memory >= 8", "zzz"] {
        assert_eq!(Vocabulary::default().complete(query, query.len()).candidates, [], "{query}");
    }
}

fn mixed() -> [Subject; 5] {
    let with_memory = |size| radeon().with(&[(CL_DEVICE_GLOBAL_MEM_SIZE, size)]);
    [
        radeon(),
        with_memory("4 GiB"),
        with_memory("2 GiB").listing(""),
        with_memory("4 GiB"),
        Subject::gpu("1.2"),
    ]
}

#[test]
fn the_condition_that_loses_most_comes_first() {
    let subjects = mixed();
    let outcome = parsed("gpu and (double and mem >= 8G)").ask(&subjects.each_ref().map(Subject::at));
    assert_eq!(outcome.answers, [Yes, No, No, No, Unknown]);
    assert_eq!(
        [outcome.counts.headline(), outcome.counts.others()],
        ["1 of 5 devices (20 %)", "3 do not · 1 does not say"]
    );
    assert_eq!(outcome.most_lost().unwrap(), "Most are lost to: memory >= 8 GiB (3), then fp64 (1)");
    assert_eq!(
        outcome.losses.iter().map(|it| (it.unknown, it.gained_without)).collect::<Vec<_>>(),
        [(1, 2), (1, 0)]
    );
    assert_eq!(
        [(1, 999), (999, 1), (0, 0)].map(|(yes, no)| Counts { yes, no, unknown: 0 }.percent()),
        [1, 99, 0]
    );
}

#[test]
fn a_distribution_keeps_unknown_and_absent_apart() {
    let subjects = mixed();
    let devices = subjects.each_ref().map(Subject::at);
    let memory = Distribution::of(Limit::Property(CL_DEVICE_GLOBAL_MEM_SIZE), &devices);
    let steps: Vec<String> =
        memory.steps.iter().map(|it| format!("{} × {}", it.devices, it.amount)).collect();
    assert_eq!((steps.join(", ").as_str(), memory.unknown), ("1 × 2 GiB, 2 × 4 GiB, 1 × 8 GiB", 1));
    assert_eq!(
        [0, 50, 100].map(|it| memory.percentile(it).unwrap().amount.to_string()),
        ["2 GiB", "4 GiB", "8 GiB"]
    );
    let absurd = radeon().with(&[(CL_DEVICE_MAX_CLOCK_FREQUENCY, "1")]);
    assert_eq!(Distribution::of(Limit::Property(CL_DEVICE_MAX_CLOCK_FREQUENCY), &[absurd.at()]).unknown, 1);
    let pipes = Distribution::of(Limit::Property(CL_DEVICE_MAX_PIPE_ARGS), &devices);
    assert_eq!((pipes.without, pipes.unknown, pipes.percentile(50)), (1, 4, None));
}

fn any_query() -> impl Strategy<Value = String> {
    let props: Vec<Prop> = Prop::all().filter(|prop| prop.scope() == Scope::Device).collect();
    let signs = prop::sample::select(&[">=", "<=", ">", "<", "=", "!=", "has", "contains"]);
    let values = prop::sample::select(&[
        "0", "1", "64", "1.2", "3.0", "1025 MiB", "1.1 GB", "8x8", "a", "yes", "0x10",
    ]);
    let comparison = (prop::sample::select(props), signs, values)
        .prop_map(|(prop, sign, value)| format!("{} {sign} {value}", prop.name))
        .prop_filter("fits", |text| Query::parse(text, &Vocabulary::default()).is_ok());
    let badge = prop::sample::select(Badge::all().map(Badge::key).collect::<Vec<_>>());
    let figure = (0.0..1e5).prop_map(|limit: f64| format!("fp32 > {limit} GFLOPS"));
    let single =
        prop_oneof![comparison, badge, figure, prop::sample::select(TRUE_OF_RADEON).prop_map(String::from)];
    single.prop_recursive(4, 12, 3, |part| {
        let joined = (prop::collection::vec(part.clone(), 2..4), prop::sample::select(&[" and ", " or "]));
        prop_oneof![
            part.prop_map(|it| format!("not ({it})")),
            joined.prop_map(|(parts, word)| format!("({})", parts.join(word))),
        ]
    })
}

fn any_text() -> impl Strategy<Value = String> {
    let pieces = "( ) \" “ ' ≥ < = != , : and not or is has fp64 memory name class opencl fp32 cl_ max_work_item_sizes \
        extensions 8 1,5 . GiB µs 99999999999999999999 1e999 -1 é \u{1b} \u{202e}";
    let piece = prop_oneof![9 => prop::sample::select(pieces.split(' ').map(String::from).collect::<Vec<_>>()), 1 => ".{0,3}"];
    let spaced = (piece, any::<bool>()).prop_map(|(piece, blank)| piece + if blank { " " } else { "" });
    prop::collection::vec(spaced, 0..8).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_text_causes_a_panic(text in any_text(), cursor in 0..40usize) {
        let vocabulary = Vocabulary::default();
        match Query::parse(&text, &vocabulary) {
            Ok(query) => drop(query.explain(radeon().at())),
            Err(mistake) => prop_assert!(text.get(mistake.span).is_some() && !mistake.message.contains(crate::text::steers)),
        }
        prop_assert!(text.get(vocabulary.complete(&text, cursor).span).is_some());
    }

    #[test]
    fn saved_needs_and_the_usual_spelling_answer_as_the_query_does(text in any_query(), subject in any_subject()) {
        let query = parsed(&text);
        let needs = query.to_needs("saved").unwrap();
        let saved = Needs::from_json(&needs.to_json()).unwrap();
        prop_assert_eq!(&saved, &needs);
        prop_assert_eq!(&parsed(&query.to_string()), &query);
        for at in [subject.at(), radeon().at()] {
            prop_assert_eq!(query.ask(&[at]).answers, [saved.judge(at).support]);
        }
    }

    #[test]
    fn a_share_is_what_its_query_counts(subject in any_subject()) {
        let (whole, cut) = (radeon(), radeon().doubtful(CL_DEVICE_EXTENSIONS, "cl_khr_fp16", Certainty::PossiblyCut));
        let devices: [Located; 3] = [subject.at(), whole.at(), cut.at()];
        let shares = Shares::of(&devices);
        for share in shares.badges.iter().chain(shares.extensions.iter().filter(|it| it.name.starts_with("cl_khr_fp"))) {
            prop_assert_eq!(parsed(&share.name).ask(&devices).counts, share.counts);
        }
        prop_assert!(shares.limits.iter().all(|it| it.known() + it.without + it.unknown == 3));
    }
}
