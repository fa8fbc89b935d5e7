/* What is known of each tool's output. See Tool in reading.h for what the parts mean. */
#include "evidence/reading.h"

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define PAIRS(...) ((const TextPair[]){__VA_ARGS__, {0}})
#define FIGURES(...) ((const ToolFigure[]){__VA_ARGS__, {0}})

#define SURE(pattern, unit)                                                                        \
    { pattern, unit, false, BETTER_NONE }
#define HINT(pattern, unit, better)                                                                \
    { pattern, unit, true, better }

/* A number that ends the file may be cut short, and is not taken. */
#define NUMBER "[-+]?(?:[0-9.]+(?:[eE][-+]?[0-9]+)?|inf|nan)"
#define VALUE "\\h*(" NUMBER ")(?=[\\s%])"
#define WITH_UNIT "\\h*(" NUMBER " (?:ms|us|\u00B5s|\u03BCs|qps|FPS))\\b"

/* trtexec: up to TensorRT 8.4, --exportTimes holds the warm-up queries, unmarked. With several
 * streams, queries are sorted by the start of their input. */
static const Tool trtexec = {
    .name = "trtexec",
    .marks = KEYS("computeMs startComputeMs"),
    .signs = KEYS("&&&& [A-Z]+ TensorRT.trtexec", "\\[I\\] (?:GPU Compute Time|Latency): min = "),
    .lines = PAIRS(
        {"started", "&&&& (RUNNING)"}, {"failed", "(&&&& FAILED)"},
        {"\\1", "\\[I\\] ((?:\\w+ |End-to-End Host )?Latency|Enqueue Time|GPU Compute Time): "
                "min = .{0,200}median =" WITH_UNIT},
        {"\\1", "\\[I\\] (Throughput):" WITH_UNIT},
        {"shape",
         "(?:Input inference shape ?: \\S+=|nput binding for \\S+ with dimensions )(\\w+)"},
        {"\\1",
         "\\[I\\] (?:Inference )?(Streams|DLACore|Selected Device|TensorRT version):\\h*(.*)"},
        {"\\1", "(?:=== Inference Options ===|\\G(?!\\A))\\h*\\R.*?\\[I\\] ([^:=\r\n]+):\\h*(.*)"}),
    .once = "started|Throughput|.*Latency|GPU Compute Time",
    .causes = PAIRS(
        {"--dumpProfile", "--dumpProfile leaves the summary out: add --separateProfileRun"},
        {"--exportProfile", "--exportProfile leaves the summary out: add --separateProfileRun"},
        {"=== Profile (", "--dumpProfile leaves the summary out: add --separateProfileRun"},
        {"--skipInference", "--skipInference only builds the engine: run it with --loadEngine"},
        {"--buildOnly", "--buildOnly only builds the engine: run it with --loadEngine"},
        {"&&&& PASSED", "the summary is read from TensorRT 8.0 on; else use --exportTimes"},
        {"", "the log ends before the run does, or is not that of trtexec"}),
    .repeats = true,
    .order_keys = KEYS("startH2dMs", "startInMs", "startComputeMs"),
    .start_key = "startComputeMs",
    .is_one_run = true,
    .figures = FIGURES(SURE(".*Ms|.*Latency|(Enqueue|GPU Compute) Time", "ms"),
                       SURE("Throughput", "req/s")),
    .headlines = KEYS("computeMs", "GPU Compute Time"),
    .others = "latencyMs|Latency|Throughput",
    .failures = KEYS("failed"),
    .work = PAIRS({"shape", "shape"}),
    .settings = ".*",
    .ignored = "started|Inference Streams|Input.*|Iterations|Duration|(Debug|Dump|NVTX|Time) .*|"
               "Separate profiling",
    .device = KEYS("Selected Device"),
    .software = KEYS("TensorRT version"),
};

/* benchmark_app: -pcseq repeats "Median:" for each shape, but not under "Latency:". The first
 * inputs that it lists are those of the model's file, before -shape and -b. */
static const Tool openvino = {
    .name = "openvino",
    .signs = KEYS("\\[Step 1(?:/11\\] Parsing and validating|1/11\\] Dumping statistics)"),
    .lines = PAIRS(
        {"started", "\\[Step (1)/11\\]"}, {"failed", "(\\[ ERROR \\])"},
        {"Median", "Latency:\\h*\\R.{0,100}Median:" WITH_UNIT},
        {"Throughput", "Throughput:" WITH_UNIT}, {"batch", "(?:Model|Network) batch size: (\\d+)"},
        {"shape", "I/O parameters:\\h*\\R.*(*SKIP)(*F)|(?:Model inputs:|\\G(?!\\A))\\h*\\R.* / "
                  "(\\[\\S+\\])"},
        {"timed", "Benchmarking in (inference only|full) mode"},
        {"requests", "Start inference \\w+, (\\d+) inference requests"},
        {"mode", "Start inference (\\w+)"}, {"Execution Devices", "Execution Devices:(.+)"},
        {"OpenVINO", "(?:API version|Build) ?\\.{3,} ([0-9.]+)"},
        {"\\1", "\\[ INFO \\] {3,}([A-Z_]+)(?::|  ,) (.*)"}),
    .once = "started|Median|Throughput",
    .figures = FIGURES(SURE("Median", "ms"), SURE("Throughput", "img/s")),
    .headlines = KEYS("Median"),
    .others = "Throughput",
    .failures = KEYS("failed"),
    .work = PAIRS({"batch", "batch size"}, {"shape", "shape"}),
    .settings = ".*",
    .ignored = "started|OpenVINO|NETWORK_NAME|.*(CACHE|PROPERTIES).*",
    .device = KEYS("FULL_DEVICE_NAME", "Execution Devices"),
    .software = KEYS("OpenVINO"),
};

/* lm-evaluation-harness: since 0.4, a key is "metric,filter". RULER's metrics are lengths. */
static const ToolFigure task_figures[] = {
    HINT(".*_stderr.*", NULL, BETTER_NONE),
    HINT(".*perplexity.*|bits_per_byte.*", NULL, BETTER_LOWER),
    HINT("(.*_)?acc.*|exact_match.*|pass(@|_at_).*|[pq]*em|extractive_match", "fraction",
         BETTER_HIGHER),
    HINT(".*", NULL, BETTER_NONE),
    {0}};

#define TASK_HEADLINES                                                                             \
    KEYS("exact_match(,.*)?", "acc_norm(,.*)?", "acc(,.*)?", "(?!.*_stderr|sample_|samples).*")

static const Tool lm_eval = {
    .name = "lm-eval",
    .marks = KEYS("n-shot", "n-samples", "versions", "higher_is_better", "alias"),
    .entries_key = "results",
    .tables = "configs|versions|n-shot|n-samples|higher_is_better|task_hashes",
    .figures = task_figures,
    .headlines = TASK_HEADLINES,
    .others = "(?!.*_stderr|sample_|samples).*",
    .needs_field = true,
    .not_run = "\\d+(,.*)?",
    .check = task_check,
    .work = PAIRS({"n-shot", "number of shots"}, {"config.num_fewshot", "number of shots"},
                  {"versions", "task version"}),
    .opened = "configs?|config.model_args",
    .settings = ".*",
    .ignored =
        "groups|group_subtasks|n-samples|higher_is_better|.*(git_hash|_env_info|_time).*|"
        "tokenizer_.*|model_name.*|max_length|configs.(metadata|tag|group.*|task.*|"
        "fewshot_config|num_fewshot|dataset_kwargs|unsafe_code)|"
        "config.(model_(?!args).*|batch_sizes?|device|.*cache|bootstrap_iters|limit)|"
        "config.model_args.(pretrained|peft|delta|engine|subfolder|.*(gptq|awq|bnb_|load_|lora|"
        "parallel|memory|device|batch|offload|swap|concurrent|retries|timeout).*|"
        "trust_remote_code|enforce_eager|max_num_.*|.*_log_.*)",
    .defaults = "config.model_args.add_bos_token=false",
    .defaults_key = "config.model",
    .model = KEYS("model_name", "config.model_args.pretrained"),
    .software = KEYS("lm_eval_version"),
};

static const Tool lm_eval_samples = {
    .name = "lm-eval-samples",
    .marks = KEYS("doc_id doc_hash", "doc_id filtered_resps", "doc_id metrics filter"),
    .parse = parse_first_lm_eval_sample,
    .read_examples = read_lm_eval_samples,
    .name_keys = KEYS("task"),
    .figures = task_figures,
    .headlines = KEYS("exact_match(,.*)?", "acc_norm(,.*)?", "acc(,.*)?", "(?!task$).*"),
    .others = ".*",
};

/* lighteval: a task's key ends with its number of shots, and "all" is the mean of the rest. */
static const Tool lighteval = {
    .name = "lighteval",
    .marks = KEYS("config_general"),
    .entries_key = "results",
    .tables = "versions|config_tasks|summary_tasks",
    .figures = task_figures,
    .headlines = TASK_HEADLINES,
    .others = "(?!.*_stderr).*",
    .needs_field = true,
    .check = task_check,
    .work = PAIRS({"versions", "task version"}, {"config_tasks.num_fewshots", "number of shots"},
                  {"config_general.max_samples", "limit on examples"},
                  {"summary_tasks.hashes.hash_examples", "hash of the examples"}),
    .opened = "config_general(.model_config)?|config_tasks|summary_tasks(.hashes)?",
    .settings = "config_.*|summary_tasks.hashes.hash_full_prompts",
    .ignored = ".*(_sha|_time|batch_size|device|memory|parallel|trust_remote_code|_num_docs).*|"
               "config_general.config",
    .model = KEYS("config_general.model_name"),
};

/* vLLM and SGLang: their summaries leave out the requests that failed, and are 0 if all did. */
static const ToolFigure serving_figures[] = {
    SURE(".*_ms", "ms"),
    SURE("duration|ttfts|itls", "s"),
    HINT("latencies|e2els|tpots|avg_latency|elapsed_time|percentiles", "s", BETTER_LOWER),
    SURE("request_.*put.*", "req/s"),
    SURE(".*_throughput|.*_tokens_per_s", "tok/s"),
    HINT("requests_per_second", "req/s", BETTER_HIGHER),
    HINT("tokens_per_second", "tok/s", BETTER_HIGHER),
    HINT(".*", NULL, BETTER_NONE),
    {0}};

#define SERVING                                                                                    \
    .figures = serving_figures,                                                                    \
    .headlines = KEYS("output_throughput", "tokens_per_second", "request_throughput", "latencies", \
                      "median_.*_ms"),                                                             \
    .others = "(median|p99)_.*_ms|request_throughput|requests_per_second", .needs_field = true,    \
    .failures = KEYS("failed", "errors"), .has_failed = serving_failed, .check = check_serving,    \
    .work = PAIRS({"num_prompts", "number of requests"}, {"completed", "number of requests"},      \
                  {"num_requests", "number of requests"},                                          \
                  {"total_input_tokens", "number of tokens read"},                                 \
                  {"total_output_tokens", "number of tokens written"},                             \
                  {"total_num_tokens", "number of tokens"}),                                       \
    .settings = ".*"

#define SERVING_RESULTS                                                                            \
    "total_.*(tokens.*|turns)|.*_lens|generated_texts|.*_times|rps_change_events|(max_)?"          \
    "concurrent_requests|"                                                                         \
    "rtfx|accept_length|(spec_decode|diffusion|probe)_.*|traffic|summary|[A-Z].* .*"

static const Tool vllm = {
    .name = "vllm",
    .marks = KEYS("num_prompts completed", "num_prompts failed", "num_prompts errors",
                  "num_prompts total_output_tokens", "num_prompts median_ttft_ms",
                  "completed total_output_tokens", "completed median_ttft_ms",
                  "completed request_throughput", "tokenizer_id model_id", "ttfts itls",
                  "mean_ttft_ms median_ttft_ms", "avg_latency latencies percentiles",
                  "elapsed_time num_requests total_num_tokens"),
    .signs = KEYS("= Serving Benchmark Result ="),
    .lines = PAIRS(
        {"traffic", "(Traffic) request rate"}, {"summary", "= (Serving) Benchmark Result"},
        {"arguments", "(?<!=)(Namespace)\\(.*\\bnum_prompts="}, {"backend", "^Backend: +(\\S+)"},
        {"\\1", "(?:(?<!=)Namespace\\((?=.*\\bnum_prompts=)|\\G, )(\\w+)="
                "(?|'([^'\r\n]*)'|(\\[.*?\\]|\\{.*?\\}|[^,)\r\n]*))"},
        {"\\L\\1_\\2_ms", "(Mean|Median|P[0-9.]+) (TTFT|TPOT|ITL|E2EL) \\(ms\\):" VALUE},
        {"\\L\\1_e2e_latency_ms", "(Mean|Median|P[0-9.]+) E2E Latency \\(ms\\):" VALUE},
        {"\\1", "\\b((?:Successful|Failed|Max|Traffic|Burstiness|Benchmark|Total|Request|"
                "Output) ?[\\w ]+(?:\\([a-z/]+\\))?):\\h*(" NUMBER "|None|not set)(?=\\s)"},
        {"request_rate", "Request rate configured \\(RPS\\):" VALUE}),
    .once = "arguments|traffic|summary|completed",
    .labels =
        PAIRS({"Successful requests", "completed"}, {"Failed requests", "failed"},
              {"Maximum request concurrency", "max_concurrency"},
              {"Max request concurrency", "max_concurrency"},
              {"Traffic request rate", "request_rate"}, {"Burstiness factor", "burstiness"},
              {"Benchmark duration (s)", "duration"}, {"Total input tokens", "total_input_tokens"},
              {"Total generated tokens", "total_output_tokens"},
              {"Request throughput (req/s)", "request_throughput"},
              {"Output token throughput (tok/s)", "output_throughput"},
              {"Total token throughput (tok/s)", "total_token_throughput"}),
    SERVING,
    .ignored = SERVING_RESULTS "|arguments|request_id_prefix|metadata|(save|append|plot)_.*|.*tqdm",
    .defaults = "max_concurrency=None,request_rate=inf",
    .defaults_key = "summary",
    .model = KEYS("model_id"),
};

/* The server sizes its batches and caches by the memory that the weights leave. */
static const Tool sglang = {
    .name = "sglang",
    .marks = KEYS("total_output_tokens_retokenized", "server_info dataset_name"),
    SERVING,
    .opened = "server_info",
    .ignored = SERVING_RESULTS "|concurrency|"
                               "server_info.(random_seed|status|internal_states|load_format|log.*|"
                               "max_(total_num_tokens|req_input_len)|torchao_config|.*gpu_id.*|"
                               ".*_time|.*endpoint)",
    .model = KEYS("server_info.model_path"),
    .software = KEYS("server_info.version"),
};

/* AIPerf, and genai-perf before it, which names fewer units and counts no errors. */
static const Tool aiperf = {
    .name = "aiperf",
    .signs =
        KEYS("(?i)Metric\\W{0,3}[,;\\t]\\W{0,3}avg\\b(?s:.{0,20000}?)^\\W{0,3}Request Latency \\("),
    .parse = parse_aiperf,
    .labels = PAIRS({"Output Token Throughput (per sec)", "Output Token Throughput (tokens/sec)"},
                    {"Request Throughput (per sec)", "Request Throughput (requests/sec)"},
                    {"Request Count (count)", "Request Count"},
                    {"avg Input Sequence Length", "avg Input Sequence Length (tokens)"},
                    {"avg Output Sequence Length", "avg Output Sequence Length (tokens)"}),
    .figures = FIGURES(HINT(".*", NULL, BETTER_NONE)),
    .headlines = KEYS("Output Token Throughput \\(.*", "Request Throughput .*"),
    .others = "(p50|p99) (Request Latency|Time [tT]o First Token|Inter Token Latency) .*|"
              "Request Throughput .*",
    .failures = KEYS("Error Request Count", "Request Error Rate (%)"),
    .work = PAIRS({"Request Count", "number of requests"},
                  {"avg Input Sequence Length (tokens)", "number of tokens in a prompt"},
                  {"avg Output Sequence Length (tokens)", "number of tokens in an answer"}),
};

/* trtllm-bench: its issue rate and its number of concurrent requests are results. */
static const Tool trtllm_bench = {
    .name = "trtllm-bench",
    .signs = KEYS("= PERFORMANCE OVERVIEW", "= WORLD \\+ RUNTIME INFORMATION"),
    .lines =
        PAIRS({"\\1", "^((?:Total|Token|Request|Per|Average|Number of req)[^:\r\n]{0,60}):" VALUE},
              {"\\L\\2\\E \\1 (ms)", "^\\[(TTFT|TPOT|Latency)\\] (\\w+) *:" VALUE},
              {"\\1", "^(Model|TensorRT.LLM Version):\\h*(.+)"},
              {"\\1", "(?:RUNTIME INFORMATION\\h*\\R=+|\\G(?!\\A))\\h*\\R([^:\r\n]+):\\h*(.*)"}),
    .once = "Model|Number of requests",
    .labels = PAIRS({"Total Output Throughput (tokens/sec)", "Token Throughput (tokens/sec)"},
                    {"Total Output Throughput", "Token Throughput (tokens/sec)"}),
    .figures = FIGURES(SURE(".*\\(ms\\)", "ms"), SURE(".*\\(req/sec\\)", "req/s"),
                       SURE(".*\\(tokens/sec.*", "tok/s")),
    .headlines = KEYS("Token Throughput .*", "Request Throughput .*"),
    .others = "Request Throughput .*|Average (request latency|time-).*|p99 .*",
    .work = PAIRS({"Number of requests", "number of requests"},
                  {"Average Input Length (tokens)", "number of tokens in a prompt"},
                  {"Average Output Length (tokens)", "number of tokens in an answer"}),
    .settings = ".*",
    .ignored = "(Total|Token|Request|Per|Average|Issue) .*",
    .model = KEYS("Model"),
    .software = KEYS("TensorRT-LLM Version", "TensorRT LLM Version"),
};

/* llama-bench: its table leaves out each setting that has its default. */
static const Tool llama_bench = {
    .name = "llama-bench",
    .marks = KEYS("n_prompt n_gen", "model backend test t/s"),
    .signs = KEYS("\\| *model *\\|.*backend *\\|.*\\btest *\\| *t/s *\\|",
                  "(?i)n_prompt\\W{0,3}[,;\\t]\\W{0,3}n_gen\\b"),
    .labels = PAIRS({"t/s", "avg_ts"}, {"model", "model_type"}, {"size", "model_size"},
                    {"params", "model_n_params"}, {"backend", "backends"}, {"ngl", "n_gpu_layers"},
                    {"threads", "n_threads"}, {"fa", "flash_attn"}, {"sm", "split_mode"},
                    {"nkvo", "no_kv_offload"}, {"mmap", "use_mmap"}, {"dev", "devices"},
                    {"ts", "tensor_split"}, {"ot", "tensor_buft_overrides"}, {"embd", "embeddings"},
                    {"nopo", "no_op_offload"}, {"noh", "no_host"}, {"lm", "load_mode"},
                    {"fitt", "fit_target"}),
    .parse = parse_llama_bench,
    .name_of = llama_test_name,
    .figures = FIGURES(SURE(".*_ts", "tok/s"), SURE(".*_ns", "ns"), SURE("model_size", "B")),
    .headlines = KEYS("samples_ts", "avg_ts"),
    .check = check_llama_test,
    .settings = ".*",
    .ignored = "test|n_(prompt|gen|depth)|(model|build)_.*|type_[kv]",
    .defaults = "flash_attn=-1,n_batch=2048,n_ubatch=512,no_kv_offload=0,split_mode=layer,"
                "n_cpu_moe=0,main_gpu=0,tensor_split=0,tensor_buft_overrides=none,devices=auto,"
                "use_mmap=1,load_mode=auto,embeddings=0,no_op_offload=0,no_host=0,fit_target=0",
    .defaults_key = "test",
    .model = KEYS("model_filename", "model_type"),
    .device = KEYS("gpu_info", "cpu_info"),
    .software = KEYS("build_commit"),
};

/* llama-perplexity: with --kl-divergence it prints statistics in place of a final estimate, and
 * older builds count their chunks only in a table. The "± 0.29" is one standard error. */
static const Tool llama_perplexity = {
    .name = "llama-perplexity",
    .signs = KEYS("Final estimate: PPL", "= Perplexity statistics =", " chunks, n_ctx="),
    .lines = PAIRS(
        {"chunks", " over (\\d+) chunks, n_ctx="}, {"n_ctx", " chunks(?:,| for) n_ctx=(\\d+)"},
        {"counted", "Final estimate: PPL over (\\d+) chunks"},
        {"counted", "^ *(\\d+) .*%\\h*(?:\\R(?! *\\d+ .*%).*){0,40}?\\R=+ Perplexity statistics"},
        {"PPL", "Final estimate: PPL(?: over .* n_ctx=\\d+)? =" VALUE},
        {"\\1", "((?:Cor\\(|(?:Mean|Median|M..imum|RMS|\\d+\\.\\d%) +"
                "(?=ln|PPL|KLD|\u0394p))[^:\r\n]{0,40}|Same top p) *:" VALUE},
        {"failed", "(Unexpected negative standard deviation)"}),
    .once = "chunks|PPL",
    .labels = PAIRS({"Mean PPL(Q)", "PPL"}, {"PPL(Q)", "PPL"}),
    .causes =
        PAIRS({"", "the run was cut short, or only one of its two streams was kept (add 2>&1)"}),
    .figures =
        FIGURES(HINT("Same top p|Cor\\(.*", "%", BETTER_HIGHER), HINT("RMS .*", "%", BETTER_LOWER),
                HINT(".*\u0394p", "%", BETTER_NONE), HINT(".*(PPL|KLD).*", NULL, BETTER_LOWER)),
    .headlines = KEYS("PPL"),
    .others = "Mean KLD|Same top p",
    .failures = KEYS("failed"),
    .work = PAIRS({"chunks", "number of chunks"}, {"counted", "number of chunks"},
                  {"n_ctx", "context size"}),
};

/* MLPerf's LoadGen: an invalid run prints all its figures. The first is the scenario's own. */
static const Tool mlperf = {
    .name = "mlperf",
    .signs = KEYS("MLPerf Results Summary", "Result is : INVALID",
                  "result_validity\", \"value\": \"INVALID"),
    .lines = PAIRS({"started", "(MLPerf Results Summary)"},
                   {"\\1", "^(SUT name|Scenario|Mode|Result is) *: *(.*)"},
                   {"\\1", "^[ *]*([\\w.][^:\r\n]{0,80}): *([0-9][0-9.e+]*)(?=\\s)"},
                   {"failed", "(\\d+ ERRORS? encountered)"},
                   {"failed", "(?:Result is : |\"result_validity\", \"value\": \")(INVALID)"}),
    .once = "started",
    .causes = PAIRS({"", "name mlperf_log_summary.txt of a performance run that finished"}),
    .is_one_run = true,
    .figures = FIGURES(SURE("[A-Z0-9].*(\\(ns\\)|percentile estimate)", "ns"),
                       SURE(".*amples per second|QPS .*", "samples/s"),
                       SURE(".*okens per second.*|TPS .*", "tok/s")),
    .headlines = KEYS("[A-Z0-9].*(\\(ns\\)|per second)"),
    .others = "(Completed t|T)okens per second|(50|99).00 percentile latency.*",
    .failures = KEYS("failed"),
    .has_failed = mlperf_failed,
    .check = check_mlperf,
    .settings = "Mode|[a-z]+_.*",
    .ignored = "target_qps|samples_per_query|m.._(duration|query_count).*|.*_seed|accuracy_log_.*",
};

/* pycocotools prints -1 for what it could not compute. One log may have boxes and masks. */
#define COCO_LINE(kind, iou, area)                                                                 \
    "\\(" kind "\\) @\\[ IoU=" iou " *\\| area= *" area                                            \
    " \\| maxDets= *(\\d+) \\] = *(-?\\d\\.\\d{3,})"

static const Tool coco = {
    .name = "coco",
    .signs = KEYS("\\(A[PR]\\) @\\[ IoU="),
    .lines = PAIRS(
        {"type", "Evaluate annotation type \\*(\\w+)"}, {"AP", COCO_LINE("AP", "0.50:0.95", "all")},
        {"AP50", COCO_LINE("AP", "0.50", "all")}, {"AP75", COCO_LINE("AP", "0.75", "all")},
        {"AP\\1", COCO_LINE("AP", "0.50:0.95", "([sml])\\w+")},
        {"AR\\1", COCO_LINE("AR", "0.50:0.95", "all")},
        {"AR\\1", COCO_LINE("AR", "0.50:0.95", "([sml])\\w+")},
        {"maxDets", "\\(AP\\) @\\[ IoU=0.50 .*maxDets= *(\\d+)"}),
    .once = "type|AP",
    .figures = FIGURES(HINT("A[PR].*", "fraction", BETTER_HIGHER)),
    .headlines = KEYS("AP"),
    .others = "AP.+|AR100",
    .not_run = ".*",
    .check = check_coco,
    .work = PAIRS({"type", "task"}),
    .settings = "maxDets",
};

/* hyperfine: with -i, failed runs stay among the times.  */
static const Tool hyperfine = {
    .name = "hyperfine",
    .marks = KEYS("command exit_codes", "command measurements", "command times user system"),
    .entries_key = "results",
    .reshape = reshape_hyperfine,
    .name_keys = KEYS("name", "command"),
    .times_commands = true,
    .figures = FIGURES(SURE("memory_.*", "B"),
                       HINT("cpu_cycles|instructions|cache_.*|branch_.*", NULL, BETTER_LOWER),
                       SURE("(?!measurements$|summary$|parameters$).*", "s")),
    .headlines = KEYS("times"),
    .others = "memory_peak_resident",
    .failures = KEYS("exit_codes"),
    .has_failed = hyperfine_failed,
    .check = check_hyperfine,
};

/* Google Benchmark: --benchmark_context adds keys of the user's own to its context. */
static const Tool google_benchmark = {
    .name = "google-benchmark",
    .marks = KEYS("real_time name"),
    .entries_key = "benchmarks",
    .repeated_keys = true, /* a counter can be called "threads" */
    .name_of = google_run_name,
    .role_of = google_role,
    .repeats = true,
    .identity_key = "family_index",
    .order_keys = KEYS("repetition_index"),
    .figures = FIGURES(SURE("real_time|cpu_time", NULL), HINT(".*", NULL, BETTER_NONE)),
    .headlines = KEYS("real_time"),
    .others = "cpu_time",
    .failures = KEYS("error_occurred", "skipped"),
    .has_failed = google_failed,
    .opened = "context",
    .settings = "threads|context\\..*",
    .ignored = "context.(executable|mhz_per_cpu|caches|load_avg)",
};

/* pytest-benchmark: --benchmark-save leaves out the samples. */
static const Tool pytest_benchmark = {
    .name = "pytest-benchmark",
    .marks = KEYS("fullname stats"),
    .entries_key = "benchmarks",
    .figures_key = "stats",
    .name_keys = KEYS("fullname", "name"),
    .figures = FIGURES(SURE("data|median|mean|min|max", "s")),
    .headlines = KEYS("data", "median"),
    .opened = "options|machine_info(.cpu)?",
    .settings = "options.(?!min_|max_).*|machine_info.cpu.brand_raw",
    .device = KEYS("machine_info.cpu.brand_raw"),
};

/* sha256sum, and the like: "DIGEST  NAME", with a * before a name that was read as binary. */
static const Tool sha256sum = {
    .name = "sha256sum",
    .signs = KEYS("\\A[0-9a-f]{64} [ *]\\S"),
    .lines = PAIRS({"digest", "^([0-9a-fA-F]{32,}) "}, {"name", "^[0-9a-fA-F]{32,} [ *]*(.*)"}),
    .once = "digest",
    .causes = PAIRS({"", "each line needs a digest, a space and a name"}),
    .name_keys = KEYS("name"),
    .figures = FIGURES(HINT("digest", NULL, BETTER_NONE)),
    .headlines = KEYS("digest"),
};

const Tool *const benchmark_tools[] = {
    &lm_eval_samples,  &lighteval, &lm_eval, &sglang,       &vllm,
    &trtexec,          &openvino,  &aiperf,  &trtllm_bench, &llama_bench,
    &llama_perplexity, &mlperf,    &coco,    &hyperfine,    &google_benchmark,
    &pytest_benchmark, &sha256sum, NULL};
