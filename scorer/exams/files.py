"""Finding a set's files, and what their names say about subject and split."""

import re
from dataclasses import dataclass
from pathlib import Path

from scorer.errors import AxyError
from scorer.tables.files import files_in
from scorer.tables.reader import SUFFIXES
from scorer.tables.values import storable_name

# Where examples come from, in order of preference.
EXAMPLE_SPLITS = ("dev", "fewshot", "val", "valid", "validation", "train")
_SPLITS = ("test", "auxiliary_train", *EXAMPLE_SPLITS)
_SPLIT = "|".join(_SPLITS)
_SHARD = re.compile(r"-\d{5}-of-\d{5}.*")
_SPLIT_IN_NAME = re.compile(rf"(?:^|[-_. ])({_SPLIT})$|^({_SPLIT})[-_. ]", re.I)
_METADATA = {"dataset_info", "dataset_infos", "dataset_dict", "state", "config", "metadata"}


@dataclass(frozen=True)
class ExamFile:
    path: Path
    subject: str
    """Stands in where the file has no subject column."""
    split: str

    @property
    def unsharded(self) -> Path:
        return self.path.with_name(_SHARD.sub("", self.path.stem) + self.path.suffix)


def describe(path: Path) -> ExamFile:
    """Reads `law_test.csv`, `test/law.csv` and `law/test-00000-of-00001.parquet` alike."""
    stem = _SHARD.sub("", path.stem)
    folders = [folder.name for folder in path.absolute().parents][:2]
    named = _SPLIT_IN_NAME.search(stem)
    split = (named[1] or named[2]).lower() if named else folders[0].lower()
    subject = _SPLIT_IN_NAME.sub("", stem, count=1).removeprefix("mmlu_")
    if not subject or subject == "data":
        subject = next((name for name in folders if name.lower() not in (*_SPLITS, "data")), "all")
    return ExamFile(path, storable_name(subject), split if split in _SPLITS else "test")


def question_files(path: Path) -> list[ExamFile]:
    """The file itself, or a folder's test split, or the only split that the folder has."""
    found = _files_at(path)
    splits = sorted({file.split for file in found})
    if "test" not in splits and len(splits) > 1:
        raise AxyError(f"{path} has no test split, only {' and '.join(splits)}; name one to run")
    tests = [file for file in found if file.split == "test"] or found
    # The Hub's edition of MMLU repeats every subject under all/.
    return [file for file in tests if file.subject != "all"] or tests


def example_files(path: Path, tests: list[ExamFile]) -> list[ExamFile]:
    """The files of the best split for examples, under `path` or beside the tests."""
    folder = (path if path.is_dir() else path.parent).absolute()
    near = _tables(folder, "**/*" if path.is_dir() else "*")
    if folder.name.lower() in _SPLITS:
        near += [file for split in EXAMPLE_SPLITS for file in _tables(folder.parent / split, "*")]
    taken, subjects = {file.path.absolute() for file in tests}, {file.subject for file in tests}
    near = [file for file in dict.fromkeys(near) if file.path not in taken]
    own = [file for file in near if file.subject in subjects]
    # One file for all subjects, as in `mmlu/dev.jsonl` beside `mmlu/test/law.csv`.
    general = [file for file in near if path.is_dir() and file.path.stem.lower() in _SPLITS]
    return _best_split(own or general)


def dev_files(path: Path) -> list[ExamFile]:
    """The files of examples at a path that the user names."""
    found = _files_at(path)
    return _best_split(found) or found


def _best_split(found: list[ExamFile]) -> list[ExamFile]:
    best = next((split for split in EXAMPLE_SPLITS if any(f.split == split for f in found)), None)
    return [file for file in found if file.split == best]


def _files_at(path: Path) -> list[ExamFile]:
    if not (found := _tables(path, "**/*") if path.is_dir() else [describe(path)]):
        raise AxyError(f"{path} holds no file of questions ({', '.join(SUFFIXES)})")
    return found


def _tables(folder: Path, pattern: str) -> list[ExamFile]:
    paths = files_in(folder, SUFFIXES, pattern)
    return [describe(path) for path in paths if path.stem not in _METADATA]
