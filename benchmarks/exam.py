"""A 5-shot MMLU subject on GPT-2: `axy exam` beside lm-eval, each as a whole command."""

import json
import subprocess
import tempfile
from pathlib import Path

import click
import yaml
from huggingface_hub import snapshot_download

from benchmarks.report import AXY, outside_data, peer_venv, target, timed
from scorer.models.gguf.hardware import cpu_features

MODEL = "openai-community/gpt2"
SUBJECT = "high_school_computer_science"


def write_task(folder: Path, mmlu: Path) -> None:
    """The authors' prompt as an lm-eval task over local files."""
    task = {
        "task": "local_mmlu",
        "dataset_path": "csv",
        "dataset_kwargs": {
            "data_files": {s: str(mmlu / s / f"{SUBJECT}_{s}.csv") for s in ("dev", "test")},
            "column_names": ["question", "A", "B", "C", "D", "answer"],
            "keep_default_na": False,
        },
        "test_split": "test",
        "fewshot_split": "dev",
        "fewshot_config": {"sampler": "first_n"},
        "num_fewshot": 5,
        "output_type": "multiple_choice",
        "description": "The following are multiple choice questions (with answers) about "
        f"{SUBJECT.replace('_', ' ')}.\n\n",
        "doc_to_text": "{{question.strip()}}\nA. {{A}}\nB. {{B}}\nC. {{C}}\nD. {{D}}\nAnswer:",
        "doc_to_choice": list("ABCD"),
        "doc_to_target": "{{'ABCD'.index(answer)}}",
        "metric_list": [{"metric": "acc"}],
    }
    (folder / "task.yaml").write_text(yaml.safe_dump(task))


@click.command()
@click.option("--limit", default=100, help="Questions; fewer only to try the benchmark out.")
@click.option("--batch-size", default=1, help="lm-eval's.")
@click.option("--dtype", help="lm-eval's; by default the fastest that this processor has.")
def main(limit: int, batch_size: int, dtype: str | None) -> None:
    mmlu = outside_data("mmlu")
    peer = peer_venv("lm-eval", "lm-eval[hf]==0.4.13", "torch==2.13.0")
    weights = snapshot_download(MODEL, allow_patterns=["*.json", "*.txt", "model.safetensors"])
    dtype = dtype or ("bfloat16" if "AVX512_BF16" in cpu_features() else "float32")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_task(folder, mmlu)
        exam = [*AXY, "exam", str(mmlu), "--subject", SUBJECT, "--model", MODEL]
        exam += ["--limit", str(limit), "--fresh", "--json"]
        lm_eval = [peer / "lm_eval", "--model", "hf", "--tasks", "local_mmlu", "--device", "cpu"]
        lm_eval += ["--model_args", f"pretrained={weights},dtype={dtype}", "--include_path", folder]
        lm_eval += ["--batch_size", batch_size, "--output_path", folder / "out"]
        offline = {"HF_HUB_OFFLINE": "1", "HF_DATASETS_CACHE": str(folder / "datasets")}

        # A first run of each converts weights and fills caches, and is not timed.
        report = json.loads(subprocess.check_output(exam, cwd=folder))
        timed(*lm_eval, "--limit", 1, cwd=folder, env=offline)
        ours = timed(*exam, cwd=folder)
        theirs = timed(*lm_eval, "--limit", limit, cwd=folder, env=offline)
        results = json.loads(max(folder.glob("out/**/results_*.json")).read_bytes())["results"]

    detail = (
        f"{report['questions']} questions; "
        f"axy {ours.seconds:.1f} s ({ours.cpu_seconds:.1f} s CPU), "
        f"accuracy {report['accuracy']:.2f}; lm-eval in {dtype} {theirs.seconds:.1f} s "
        f"({theirs.cpu_seconds:.1f} s CPU), accuracy {results['local_mmlu']['acc,none']:.2f}"
    )
    target("5-shot exam against lm-eval", theirs.seconds / ours.seconds, detail, at_least=4)


if __name__ == "__main__":
    main()
