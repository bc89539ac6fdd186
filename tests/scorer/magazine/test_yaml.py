import json
import unicodedata

import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from scorer.magazine import yaml_files
from scorer.magazine.paths import SHIPPED
from tests.support.cli import axy
from tests.support.magazines import TOP


def mistakes(folder):
    return folder.axy("status", status=1).stderr


def test_mistakes_in_every_file_come_together(folder):
    folder.set("categories.P1.weights.Q1", 31)
    folder.set("policy.primary_judge", "editr")
    folder.write("content/models/a.yaml", "name: A\nvison: true\nname: B\n")
    folder.write(
        "content/questions/p1/q.yaml", "prompt: 질문\nimages:\n  - gone.png\nfollows: nope\n"
    )
    folder.write("content/questions/p1/r.yaml", "prompt: 질문\nsources:\n  - titel: 법\n")
    folder.write("content/site.yaml", "title: [\n")
    report = mistakes(folder)
    for expected in [
        "categories.P1.weights: weights add up to 101, not 100",
        "policy.primary_judge: no judge 'editr'; did you mean 'editor'?",
        "content/models/a.yaml:2: vison: unknown key; did you mean 'vision'?",
        "content/models/a.yaml:3: name: repeated key, first on line 1",
        "content/questions/p1/q.yaml:3: images.0: no image 'gone.png'",
        "content/questions/p1/q.yaml:4: follows: no question 'nope'",
        "content/questions/p1/r.yaml:3: sources.0.titel: unknown key; did you mean 'title'?",
        "content/site.yaml:2: not valid YAML",
    ]:
        assert expected in report


def test_an_unknown_key_does_not_hide_the_files_other_mistakes(folder):
    folder.set("policy.temprature", 1)
    folder.set("default_weights.Q1", 29)
    folder.write(
        "content/questions/p1/q.yaml", "prompt: 질문\nprompt: 또\nimages: [gone.png]\nfact: []\n"
    )
    report = mistakes(folder)
    for expected in [
        "did you mean 'temperature'",
        "add up to 99",
        "repeated key",
        "gone.png",
        "did you mean 'facts'",
    ]:
        assert expected in report


BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BOMB, "with aliases expanded"),
        ("a: &a [*a]", "with aliases expanded"),
        ("a: " + "[" * 200_000, "nest"),
        ("a: " + "[" * 40 + "]" * 40, "nested past the limit"),
        ("a: " + "x" * 5_000_000, "past the limit of 4 MB"),
        ("title: !!python/object/apply:os.getcwd []", "not valid YAML"),
        ("- a list", "expected lines of"),
    ],
    ids=["aliases", "circle", "abyss", "depth", "size", "tag", "list"],
)
def test_limits(folder, text, message):
    folder.write("content/site.yaml", text)
    assert message in mistakes(folder)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"follows": "q"}, "in a circle"),
        ({"valid_on": "05/06/2026"}, "write the date as year-month-day"),
        ({"private": True}, "move the file under private/"),
        ({"images": ["../../../../outside.png"]}, "outside the magazine"),
        ({"images": ["drawing.svg"]}, "is not one of"),
    ],
)
def test_unsafe_questions_are_refused(folder, keys, message):
    folder.write("content/questions/p1/q.yaml", {"prompt": "질문"} | keys)
    assert message in mistakes(folder)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: unicodedata.normalize("NFD", text).encode(),
    ],
)
def test_files_as_people_save_them_change_nothing(folder, save):
    folder.model("a")
    folder.write("content/questions/p1/q.yaml", "prompt: |\n  첫 줄\n  둘째 줄\n")
    folder.grade({("a", "q"): TOP})
    before = folder.json("board")
    for path in folder.root.rglob("*.yaml"):
        path.write_bytes(save(path.read_text("utf-8")))
    for path in folder.root.rglob("*.jsonl"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert folder.json("board") == before


def test_text_that_looks_like_something_else_stays_text(folder):
    folder.write(
        "content/questions/p1/q.yaml",
        "prompt: no\nreference: 3.10\nfacts: [010, 1:30, 2027-01-02, 1500]\n",
    )
    question = folder.open().questions["q"]
    assert (question.prompt, question.reference) == ("no", "3.10")
    assert question.facts == ("010", "1:30", "2027-01-02", "1500")


@given(st.text(st.sampled_from("가 \n\r\t\u2028\x85\x00#:-'\"|1.e")))
def test_what_axy_writes_reads_back(text):
    assert yaml_files.load(yaml_files.dump({"prompt": text}), "q").data == {"prompt": text}


@pytest.mark.parametrize(
    ("document", "pattern"),
    [
        ("scoring", "scoring.yaml"),
        ("site", "content/site.yaml"),
        ("model", "content/models/*"),
        ("question", "content/questions/vl/*.yaml"),
    ],
)
def test_the_sample_fits_the_published_schemas(document, pattern):
    validator = jsonschema.Draft202012Validator(json.loads(axy("schema", document).stdout))
    files = [yaml.safe_load(path.read_bytes()) for path in SHIPPED.glob(pattern)]
    assert files
    for data in json.loads(json.dumps(files, default=str)):
        validator.validate(data)
        assert not validator.is_valid(data | {"unknown": 1})


def test_a_schema_describes_own_and_inherited_keys():
    keys = json.loads(axy("schema", "model").stdout)["properties"]
    assert keys["aliases"]["description"] == "What outside indices call this model."
    assert keys["family"]["description"] == "Models of one family do not cross-check each other."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("facts: [공제 한도는 1,500만 원이다.]", ["공제 한도는 1,500만 원이다."]),
        ("facts: [1,234,567, 제1,2조,셋째]", ["1,234,567", "제1,2조", "셋째"]),
        ("facts: [세율(6%, 15%)이 다르다., 둘이다.]", ["세율(6%, 15%)이 다르다.", "둘이다."]),
        ('facts: ["1", 500, "가, 나", 다르다.]', ["1", 500, "가, 나", "다르다."]),
        ("facts:\n  - 😀 서식 #3을, #4도\n  - 둘째 # 주석", ["😀 서식 #3을, #4도", "둘째"]),
        ("reference: 서식 #3을 내고", "서식 #3을 내고"),
        ("reference: 12 #3  # 주석", "12 #3"),
        ("reference: 14일  #2026년에 확인", "14일"),
        ('reference: "14일" #2026년에 확인', "14일"),
        ("temperature: 0.7 #0.5", 0.7),
        ("parameters: {name: [100,200]}", {"name": [100, 200]}),
    ],
)
def test_prose_is_read_as_typed(typed, meant, encoding):
    file = yaml_files.load(f"{typed}\n".replace("\n", "\r\n").encode(encoding), "q")
    assert (list(file.data.values()), file.problems) == ([meant], [])


@pytest.mark.parametrize(
    ("typed", "remedy"),
    [
        ("reference: 글에 #맛집 태그를 단다", "would drop '#맛집 태그를 단다'"),
        ("facts: [서식 #3을 낸다.]", "holds ' #' in quotes"),
        ("facts: [\n  서식 #3을 낸다.\n]", "would drop '#3을 낸다.'"),
        ("reference: 서식 #3을\n  내고", "holds ' #' in quotes"),
        ("facts: [기한은 14일이고, 늦출 수 있다.]", "put each fact in quotes"),
    ],
)
def test_prose_that_could_be_read_two_ways_is_refused(folder, typed, remedy):
    folder.write("content/questions/p1/q.yaml", f"prompt: 질문\n{typed}\n")
    assert remedy in mistakes(folder)


@pytest.mark.parametrize(
    ("name", "remedy"),
    [("비공개/q.yaml", "go under private/questions/"), ("p1/q.yaml.txt", "take .txt off")],
)
def test_a_misplaced_question_is_neither_published_nor_ignored(folder, name, remedy):
    folder.write(f"content/questions/{name}", "prompt: 질문\n")
    assert remedy in mistakes(folder)
