#!/usr/bin/python3
"""compare on tables and on tools' results, and the record that it saves. The figures are invented."""
import json
import os
import random
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ONE_BUILD = ["--waive", "determinism=One build."]
NO_SPEED = ["--waive", "speedup=Quality alone."]
NO_QUALITY = ["--waive", "quality=Speed alone."]
START = Path.cwd()


def studygate(*arguments, stdin=None):
    return subprocess.run(["studygate", *arguments], input=stdin, capture_output=True, text=True)


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(content if isinstance(content, str) else json.dumps(content))


class Case(unittest.TestCase):
    def setUp(self):
        os.chdir(tempfile.mkdtemp(dir=START))
        write("studygate.yaml", "format: 1\nreadme: README.md\n")
        self.studies = []

    def compare(self, *arguments, stdin=None):
        """The candidates by id. Each record is saved, for the end of the test."""
        path = f"studies/s{len(self.studies)}.yaml"
        made = studygate("compare", *arguments, *ONE_BUILD, "--format", "json", "--save", path, stdin=stdin)
        self.assertEqual(made.returncode, 0, made.stdout + made.stderr)
        self.said, self.record = made.stderr, Path(path).read_text()
        self.studies.append(json.loads(made.stdout)["studies"][0])
        return {candidate["variant"].lower(): candidate for candidate in self.studies[-1]["candidates"]}

    def tearDown(self):
        """check says the same of each saved record, and the reports accept them."""
        paths = [study["path"] for study in self.studies]
        for command in (["check", "--format", "json"], ["readme"], ["pr", "body"]) if paths else ():
            run = studygate(*command, *paths)
            self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
            if command[0] == "check":
                self.assertEqual(json.loads(run.stdout)["studies"], self.studies)

    def expect(self, candidate, verdict, doubts=(), **values):
        """`values` has, for each metric with a rule, the figures of its cells."""
        self.assertEqual(candidate["verdict"], verdict, candidate)
        self.assertEqual([doubt["code"] for doubt in candidate["doubts"] if not doubt["accepted"]], list(doubts))
        if values:
            self.assertEqual({rule["metric"]: [cell["value"] and round(cell["value"], 3) for cell in rule["cells"]]
                              for rule in candidate["rules"]}, values)

    def refuse(self, *arguments, says):
        run = studygate("compare", *arguments)
        self.assertEqual(run.returncode, 2, run.stdout)
        self.assertIn(says, run.stderr)


class Tables(Case):
    def table(self, text, *options):
        self.path = f"t{len(self.studies)}.txt"
        write(self.path, text)
        return self.compare(self.path, *options)

    def test_every_way_to_write_one_table(self):
        for text in [
                "Precision,Latency (ms),Accuracy\nFP16,1250,0.912\nFP8,1000,0.911\n",
                "\ufeffMy results;;\r\n;;\r\nPrecision;Latency (ms);Accuracy\r\nFP16;1.250,0;0,912\r\nFP8;1.000,0;0,911",
                ',Precision,Latency,Accuracy,Notes\n0,FP16,"1,250 ms",0.912,old\n1,FP8,1 s,0.911,new\n',
                "Precision\tLatency ↓\tAccuracy ↑\tSpeedup\nFP16\t1250\t0.912\t1.00\nFP8\t1000\t0.911\t1.25\nAverage\t1125\t0.9\t1\n",
                "Fast | good.\n\n| | Latency (ms) | Accuracy | vs FP16 |\n|-|-|-|-|\n| **Ours** | | | |\n"
                "| `FP16` | 1250 ± 9 | 0.912 | 1x |\n| FP8 | **1000** (1.25x) | 0.911 | 1.25x |\nThanks.\n",
                "```csv\nPrecision;Batch;Latency (ms);Accuracy\nFP16;1.0;1\u00a0250;0.912\nFP8;1.0;1\u00a0000;0.911\n```\n",
                "|Net|Format|Latency (ms)|Accuracy (B)|\n|-|-|-|-|\n|big|FP16|1250|0.912|\n| |FP8|1000|0.911|\n",
                "|Tool|Version|\n|-|-|\n|CUDA|13.0|\n|Driver|580|\n\n|Format|Latency (s)|\n|-|-|\n|FP16|1.25|\n|FP8|1|\n\n"
                "|Format|Accuracy|\n|-|-|\n|fp8|0.911|\n|fp16|0.912|\n"]:
            with self.subTest(text):
                self.expect(self.table(text)["fp8"], "ship", latency=[1.25], accuracy=[0.911])
                self.expect(self.compare("-", stdin=text)["fp8"], "ship", latency=[1.25], accuracy=[0.911])

    def test_rows_are_samples_of_their_own_workload_and_device(self):
        rows = [f"{run},{gpu},{batch},{name},{batch * time * (1 + run / 1000)},{100 + run}"
                for run in range(6) for gpu, gain in [("A", 2), ("B", 1.5)] for batch in (1, 8)
                for name, time in [("FP16" if run else "fp16", 12), ("fp8", 12 / gain)]]
        fp8 = self.table("\n".join(["run,GPU,batch size,dtype,time_ms,seed", *rows, "std,A,1,fp8,0.01,"]), *NO_QUALITY)["fp8"]
        self.expect(fp8, "ship", time_ms=[2, 2, 1.5, 1.5])
        self.assertLess(fp8["rules"][0]["cells"][0]["low"], 2)

    def test_a_model_card(self):
        card = ("| Benchmark | BF16 | FP8 | INT4 | Recovery |\n|-|-|-|-|-|\n| MMLU (5-shot) | 68.0 | 67.9 | 60.1 | 99.9% |\n"
                "| Wikitext PPL | 7.00 | 7.01 | 7.02 | |\n| **Average** | 37 | 37 | 33 | |\n| Throughput (tok/s) | 100 | 150 | 200 | |\n"
                "| Speedup | 1x | 1.5x | 2x | |\n")
        candidates = self.table(card, "--across")
        self.expect(candidates["fp8"], "ship", **{"throughput": [1.5], "mmlu-5-shot": [67.9], "wikitext-ppl": [7.01]})
        self.expect(candidates["int4"], "no-ship")
        self.refuse(self.path, says="--across")

    def test_no_direction_is_guessed(self):
        names = ["Score", "Top-1 error", "Accuracy drop", "Accuracy loss", "1 - SSIM", "Tokens per unit time"]
        write("t.csv", f"variant,ms,{','.join(names)}\na,12{',5.0' * 6}\nb,8{',9.0' * 6}\n")
        self.refuse("t.csv", says=", ".join(f'"{name}"' for name in names[:-1]) + f' and "{names[-1]}"')
        b = self.compare("t.csv", *(f"--lower={name}" for name in names))["b"]
        self.assertEqual([rule["result"] for rule in b["rules"]], ["pass"] + ["fail"] * 6)

    def test_rates_lead_and_the_rest_is_watched(self):
        for ttft, verdict, doubts in (99, "ship", []), (200, "inconclusive", ["unjudged"]):
            b = self.table(f"variant,TTFT (ms),tok/s,VRAM (GB)\na,100,50,8\nb,{ttft},75,8\n", *NO_QUALITY)["b"]
            self.expect(b, verdict, doubts, throughput=[1.5])

    def test_an_option_makes_a_watched_time_a_rule(self):
        text = "variant,Latency (ms),tok/s\na,10,50\nb,10.5,75\n"
        self.expect(self.table(text, *NO_QUALITY)["b"], "ship", throughput=[1.5])
        self.assertIn("Only watched: Latency.", self.said)
        self.expect(self.table(text, "--lower", "Latency", *NO_QUALITY)["b"], "no-ship", latency=[0.952], throughput=[1.5])

    def test_no_variant_is_taken_for_a_derived_figure(self):
        for name in "Baseline", "No compression", "Delta tuning", "INT4 + recovery":
            for text, options in [(f"Method,ms,acc\n{name},10,0.9\nb,12,0.8\nc,8,0.8\nSpeedup,1.2,1\n", []),
                                  (f"Metric,{name if name[0] in 'BN' else 'a'},b,c\nms,10,12,8\nacc,0.9,0.8,0.8\n", ["--across"])]:
                self.expect(self.table(text, *options)["c"], "no-ship", ms=[1.25], acc=[0.8])

    def test_no_result_is_passed_over(self):
        for name in "DROP", "Success ratio", "SD FID", "Date understanding":
            write("t.csv", f"variant,ms,acc,{name}\na,10,0.9,70.5\nb,8,0.9,30.5\n")
            self.refuse("t.csv", says=f'better for "{name}"')
        good = "|v|ms|acc|\n|-|-|-|\n|fp16|10|0.9|\n|fp8|8|0.9|\n"
        for text, says, *options in [
                ("v,tok/s,Time\na,10,1m 30s\nb,20,9m 5s\n", "is not a number"),
                ("v,ms,Status\na,10,ok\nb,8,failed (OOM)\n", "seems to have failed"),
                ("Task,BF16,FP8,INT4\nMMLU,68,68,OOM\nGSM8K,70,70,OOM\ntok/s,1,2,3\n", "is not a number", "--across"),
                ("Task,BF16,FP8\nMMLU,68,68\nLong context,70,30\n", "Long context", "--across"),
                (good + "\n|Model|Reward|\n|-|-|\n|Llama fp16|68|\n|Llama fp8|30|\n", "Reward"),
                (good + "\n|Task|fp16|fp8|\n|-|-|-|\n|MMLU|68|30|\n", "--table N"),
                (good + "\nAt batch 8:\n\n" + good, "an earlier table"),
                (good + "|**Batch 8**|||\n|fp16|11|0.9|\n|fp8|12|0.9|\n", "only this heading")]:
            write("t.txt", text)
            self.refuse("t.txt", *options, says=says)
        b = self.table("v,ms,Accuracy (change)\na,10,0.9 (0)\nb,8,0.5 (-0.4)\n")["b"]
        self.expect(b, "no-ship")

    def test_bad_input_is_json_too(self):
        write("t.csv", "variant,ms\na,12\nb,OOM\n")
        run = studygate("compare", "t.csv", "--format", "json")
        self.assertEqual(run.returncode, 2)
        self.assertEqual([(finding["line"], finding["code"]) for finding in json.loads(run.stdout)["findings"]], [(3, "bad-value")])

    def test_runs_without_a_time_are_a_doubt(self):
        rows = "".join(f"a,{run},12.0{run}\nb,{run},{'' if run % 2 else f'8.0{run}'}\n" for run in range(10))
        self.expect(self.table("variant,run,ms\n" + rows, *NO_QUALITY)["b"], "inconclusive", ["empty-cells"])

    def test_a_bare_size_is_a_workload_and_a_failed_run_is_refused(self):
        self.expect(self.table("kernel,size,us\na,256,2\na,512,8\nb,256,1\nb,512,9\n")["b"], "no-ship", us=[2, 0.889])
        write("t.csv", "variant,ms,status\na,12,ok\nb,1,FAILED\n")
        self.refuse("t.csv", says="t.csv:3:5")

    def test_a_table_counts_for_more_than_a_tool_in_the_same_text(self):
        text = ("|model|backend|test|t/s|PPL|\n|-|-|-|-|-|\n|a|CPU|tg8|100 ± 1|7|\n|b|CPU|tg8|200 ± 1|9|\n\n"
                "Final estimate: PPL = 7.5 +/- 0.2\n")
        self.expect(self.table(text)["b"], "no-ship", throughput=[2], ppl=[9])

    def test_builds_are_compared(self):
        for second, verdict in (0.911, "ship"), (0.95, "no-ship"):
            self.expect(self.table(f"variant,build,ms,acc\na,1,12,0.912\nb,1,8,0.911\nb,2,8,{second}\n")["b"], verdict)

    def test_options_and_the_policy(self):
        write("t.csv", "variant,ms,acc\nnew,10,0.89\nold,10.8,0.91\n")
        write("studygate.yaml", "format: 1\nreadme: README.md\nformats: {nvfp4: {thresholds: {min: 1.04x, tolerance: 3%}}}\n")
        for options, verdict in ([], "no-ship"), (["--min", "1.04x", "--tolerance", "3%"], "ship"), (["--weights", "new=nvfp4"], "ship"):
            weights = [] if "--weights" in options else ["--weights", "new=fp8"]
            self.expect(self.compare("t.csv", "--baseline", "old", *weights, *options)["new"], verdict)
        self.assertEqual(studygate("compare", "t.csv", "--require", "ship").returncode, 1)

    def test_any_name_stays_text(self):
        names = ["a: b # c", "x-large", "true", "模型", "[1]", "*star", "it's", "a/b", "a b"]
        rows = "".join(f"{name};8;{0.9 - number % 2 / 2}\n" for number, name in enumerate(names))
        candidates = self.table("name;ms;acc\nbase;12;0.9\n" + rows).values()
        self.assertEqual([candidate["verdict"] for candidate in candidates], (["ship", "no-ship"] * 5)[:9])


def lm_eval(tasks, groups=None):
    """`tasks` maps a name to its figures."""
    return {"results": {name: {"alias": name, **{f"{key},none": value for key, value in figures.items()}}
                        for name, figures in tasks.items()},
            "group_subtasks": groups or {}, "configs": {}, "versions": {}, "n-shot": {name: 0 for name in tasks},
            "n-samples": {name: {"original": 100000, "effective": 100000} for name in tasks if name not in (groups or {})},
            "config": {"model": "hf"}}


def vllm(rate, concurrency=8, itl=20):
    return {"backend": "vllm", "model_id": "example", "num_prompts": 100, "request_rate": "inf", "max_concurrency": concurrency,
            "duration": 10000 / rate, "completed": 100, "total_input_tokens": 10000, "total_output_tokens": 10000,
            "request_throughput": rate / 100, "output_throughput": rate, "mean_ttft_ms": 50, "p99_itl_ms": itl}


def samples(folder, task, wrong, count=2000):
    write(f"{folder}/samples_{task}_2026-01-02T03-04-05.678901.jsonl", "".join(
        json.dumps({"doc_id": number, "doc": {}, "target": "", "resps": [], "filtered_resps": [], "filter": "none", "metrics": ["acc"],
                    "doc_hash": str(number), "acc": float(number % 5 > 0 and number not in wrong)}) + "\n" for number in range(count)))


class Tools(Case):
    TASKS = {"arc": {"acc": 0.5, "acc_norm": 0.6}, "lambada": {"perplexity": 4.0, "acc": 0.8}, "wikitext": {"word_perplexity": 10.0}}

    def sides(self, **changes):
        self.folders = [f"{len(self.studies)}/bf16", f"{len(self.studies)}/fp8"]
        for folder, rate, tasks in zip(self.folders, (400, 500), (self.TASKS, {**self.TASKS, **changes})):
            kept = {task: figures for task, figures in tasks.items() if figures}
            write(f"{folder}/eval/results.json", {**lm_eval(kept), "model_name": folder})
            write(f"{folder}/serve.json", vllm(rate))
            write(f"{folder}/notes.txt", "Ran on Monday.\n")
        return self.compare(*self.folders)["fp8"]

    def test_llama_cpp(self):
        shutil.copytree(Path(os.environ["ROOT"], "docs/examples/llama.cpp"), "runs")
        self.expect(self.compare("runs/f16", "runs/q8_0")["q8_0"], "ship", throughput=[1.161, 2.949], ppl=[7.538])
        both = Path("runs/f16/bench.txt").read_text() + Path("runs/q8_0/bench.txt").read_text()
        write("both.txt", both)
        for path in "both.txt", "-":
            (q8,) = self.compare(path, *NO_QUALITY, stdin=both).values()
            self.expect(q8, "ship", throughput=[1.161, 2.949])

    def test_every_task_is_judged(self):
        fp8 = self.sides()
        self.assertIn("Skipped 2", self.said)
        self.expect(fp8, "ship")
        self.assertEqual([rule["metric"] for rule in fp8["rules"]], ["output_throughput", "score", "word_perplexity"])
        self.assertIn(70, [round(cell["value"], 6) for cell in fp8["rules"][1]["cells"]])
        self.expect(self.sides(arc={"acc": 0.5, "acc_norm": 0.5}), "no-ship")
        self.expect(self.sides(wikitext={"word_perplexity": 11.0}), "no-ship")
        self.expect(self.sides(arc={"acc_norm": 0.5}, lambada={"acc": 0.95}), "inconclusive", ["averaged"])

    def test_a_task_s_other_figures_are_watched(self):
        self.expect(self.sides(lambada={"perplexity": 9.0, "acc": 0.8}), "inconclusive", ["unjudged"])

    def test_links_are_followed(self):
        for name, score in ("a", 0.7), ("b", 0.3):
            write(f"{name}/arc.json", {**lm_eval({"arc": {"acc": 0.5}}), "model_name": name})
            write(f"blobs/{name}", {**lm_eval({"mmlu": {"acc": score}}), "model_name": name})
            for link, target in ("mmlu.json", f"../blobs/{name}"), ("again.json", "arc.json"), ("loop", "."), ("latest", "gone"):
                os.symlink(target, f"{name}/{link}")
        for paths in ["a", "b"], ["a=a/*.json", "b=b/*.json"]:
            self.expect(self.compare(*paths, *NO_SPEED)["b"], "no-ship")
        os.symlink("gone", "b/more.json")
        self.refuse("a", "b", says="leads nowhere")

    def test_each_file_has_one_side(self):
        files = [f"runs/{name}/run{run}.json" for name in "ab" for run in (1, 2)]
        for number, file in enumerate(files):
            write(file, vllm(400 + number))
        self.refuse(*files, says="in quotes")
        self.refuse("runs", "runs/b", says="have this file")

    def test_a_sweep_in_one_file(self):
        for name, rate in ("a", 400), ("b", 600), ("again", 600):
            loads = (8, 8) if name == "again" else (1, 8, None)
            write(f"{name}.jsonl", "".join(json.dumps(vllm(rate + 100 * at, load)) + "\n" for at, load in enumerate(loads)))
        self.expect(self.compare("a.jsonl", "b.jsonl", *NO_QUALITY)["b"], "ship", output_throughput=[1.5, 1.4, 1.333])
        self.refuse("a.jsonl", "again.jsonl", says="same settings")

    def test_one_file_of_examples_is_one_variant(self):
        samples("a", "arc", [])
        self.refuse(*Path("a").iterdir(), "--require", "ship", says="only one variant")

    def test_examples_count_whatever_an_editor_put_before_them(self):
        for start in "", "\ufeff", "\n":
            samples("a", "arc", [], 500)
            samples("b", "arc", range(100), 500)
            for path in Path().glob("[ab]/samples_*"):
                path.write_text(start + path.read_text())
            self.expect(self.compare("a", "b", *NO_SPEED)["b"], "no-ship", score=[64])

    def test_examples_hide_no_second_run(self):
        for name in "a", "b":
            write(f"{name}/results_1.json", {**lm_eval({"arc": {"acc": 0.8}}), "model_name": name})
            samples(name, "arc", [])
        write("b/results_2.json", {**lm_eval({"arc": {"acc": 0.3}}), "model_name": "b"})
        self.expect(self.compare("a", "b", *NO_SPEED)["b"], "inconclusive", score=[55])

    def test_what_one_side_lacks_is_open(self):
        for change in {"arc": None}, {"wikitext": None}, {"piqa": {"acc": 0.7}}:
            self.assertEqual(self.sides(**change)["verdict"], "inconclusive")

    def test_settings(self):
        for name, rate in ("a", 400), ("b", 600):
            for run in range(6):
                write(f"{name}/c1-{run}.json", vllm(rate / 4 + run, 1))
                write(f"{name}/c64-{run}.json", vllm(rate + run, 64))
        self.expect(self.compare("a", "b", *NO_QUALITY)["b"], "ship", output_throughput=[1.488, 1.497])
        self.assertIn("c64-*.json", self.record)
        self.expect(self.compare("old=a/c1-*", "new=b/c64-*", *NO_QUALITY)["new"], "inconclusive", ["unlike-setup"])
        write("slow.json", vllm(600, 64, itl=50))
        self.expect(self.compare("a/c64-0.json", "slow.json", *NO_QUALITY)["slow"], "inconclusive", ["unjudged"])

    def test_examples_are_paired_and_a_group_stands_for_its_members(self):
        tasks = {"mmlu": {"acc": 0.8}, "mmlu_a": {"acc": 0.8}, "mmlu_b": {"acc": 0.8}}
        for name in "a", "b":
            write(f"{name}/results.json", {**lm_eval(tasks, {"mmlu": ["mmlu_a", "mmlu_b"]}), "model_name": name})
        self.expect(self.compare("a", "b", *NO_SPEED)["b"], "ship", score=[80])
        for name, wrong in ("a", []), ("b", range(200)):
            shutil.copytree(name, f"more/{name}")
            samples(f"more/{name}", "mmlu_a", wrong)
            samples(f"more/{name}", "mmlu_b", [])
        b = self.compare("more/a", "more/b", *NO_SPEED)["b"]
        self.expect(b, "no-ship", score=[76])
        self.assertEqual(b["rules"][0]["cells"][0]["lost"], 160)

    def test_a_name_given_twice_is_a_second_build(self):
        for name, score in ("a", 0.8), ("b1", 0.801), ("b2", 0.9):
            write(f"{name}.json", lm_eval({"arc": {"acc": score}}))
        b = self.compare("a.json", "b=b1.json", "b=b2.json", *NO_SPEED)["b"]
        self.assertEqual([(rule["rule"], rule["result"]) for rule in b["rules"]], [("quality", "pass"), ("determinism", "fail")])

    def test_commands_of_hyperfine(self):
        def runs(command, time):
            times = [time * (1 + random.Random(run).random() / 100) for run in range(10)]
            return {"command": command, "mean": time, "median": time, "min": time, "max": time, "times": times, "exit_codes": [0] * 10}
        write("both.json", {"results": [runs("./old -x", 3), runs("./new -x", 2)]})
        write("old.json", {"results": [runs("./old -x", 3)]})
        write("new.json", {"results": [runs("./new -x", 2)]})
        for paths in ["both.json"], ["old.json", "new.json"]:
            (new,) = self.compare(*paths, *NO_QUALITY).values()
            self.expect(new, "ship", time=[1.5])

    def test_a_broken_file_is_an_error(self):
        for name in "a", "b":
            write(f"{name}/results.json", lm_eval(self.TASKS))
        write("b/serve.json", json.dumps(vllm(500))[:-20])
        self.refuse("a", "b", says="serve.json")


unittest.main()
