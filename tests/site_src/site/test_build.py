import json
import os
import re
import shutil
import subprocess
import time

import httpx
import pytest

from scorer.magazine import paths
from tests.support import sites
from tests.support.cli import AXY
from tests.support.magazines import TOP
from tests.support.sites import files, text

LATER = ("--today", "2027-02-01")


@pytest.fixture
def copy(full, site, tmp_path):
    """The full magazine, with its built site and its cache."""
    return sites.copy(full, tmp_path)


def test_with_nothing_released_it_names_release_and_draft(folder):
    message = folder.axy("build", status=1).stderr
    assert "axy release" in message
    assert "--draft" in message
    assert not (folder.root / "public").exists()


def test_a_fresh_process_with_workers_and_no_cache_gives_the_same_bytes(copy, site):
    shutil.rmtree(copy.root / ".axy")
    program = "from site_src import build, cli; build.FEWEST_ANSWERS_FOR_WORKERS = 0; cli.main()"
    subprocess.run([AXY[0], "-c", program, "-C", copy.root, "build"], check=True)
    assert files(copy.root / "public") == files(site)


def test_the_cache_follows_a_correction_and_survives_damage(copy):
    copy.axy("correct", "--override", "owl", "p1-4", "Q1", "0", "--reason", "틀림", *LATER)
    cached = files(sites.build(copy))
    for entry in (copy.root / paths.SITE_CACHE).iterdir():
        entry.write_bytes(entry.read_bytes()[:-1])
    copy.axy("build")
    assert files(copy.root / "public") == cached


@pytest.mark.parametrize(
    "change",
    [
        lambda magazine: magazine.grade({("owl", "p1-4"): dict.fromkeys(TOP, 2)}),
        lambda magazine: magazine.set("categories.P1.weights", dict.fromkeys(TOP, 20)),
        lambda magazine: magazine.set("policy.temperature", 0.2),
        lambda magazine: magazine.model("owl", vision=False, temperature_support="ignored"),
    ],
)
def test_a_draft_from_a_warm_cache_equals_one_from_none(copy, change):
    before = files(sites.build(copy, "--draft"))
    change(copy)
    warm = files(sites.build(copy, "--draft"))
    shutil.rmtree(copy.root / paths.SITE_CACHE)
    assert warm == files(sites.build(copy, "--draft")) != before


def test_an_own_template_is_never_stale_after_a_correction(copy):
    own = (paths.TEMPLATES / "site/answer.html").read_text("utf-8")
    shown = "{% block main %}<p>revision {{ ed.manifest.revision }}</p>"
    copy.write("templates/site/answer.html", own.replace("{% block main %}", shown))
    copy.axy("build")
    copy.axy("correct", "--override", "owl", "p1-4", "Q1", "0", "--reason", "틀림", *LATER)
    copy.axy("build")
    warm = files(copy.root / "public")
    assert b"revision 3" in warm["episodes/001/answers/peacock/p1-1.html"]
    shutil.rmtree(copy.root / paths.SITE_CACHE)
    assert files(sites.build(copy)) == warm


def test_records_saved_in_another_form_give_the_same_site(copy, site):
    for path in copy.root.glob("content/answers/*.jsonl"):
        lines = [json.dumps(json.loads(line)) for line in path.read_bytes().splitlines()]
        path.write_text("\r\n".join(lines), encoding="utf-8-sig")
    assert files(sites.build(copy)) == files(site)


def test_a_warm_cache_does_not_hide_an_edit_to_a_released_verdict(copy):
    path = copy.root / "content/verdicts/editor/owl.jsonl"
    path.write_bytes(re.sub(rb'"Q1":\d', b'"Q1":2', path.read_bytes()))
    assert "changed with no correction" in copy.axy("build", status=1).stderr


def test_a_later_episode_leaves_the_first_as_it_was(copy, site):
    copy.model("odd", active=False)
    (copy.root / "content/questions/p1/p1-6.yaml").unlink()
    copy.set("categories.P1.weights", dict.fromkeys(TOP, 20))
    copy.axy("release", *LATER)
    later = sites.build(copy)

    def first_episode(folder):
        # The digest, and the links to the latest episode and to its free choice of a pair.
        changing = re.compile(
            rb'"digest">\w+|<p class="(updates|onwards)">.*?</p>\n?|'
            rb"<a [^>]*/compare\.html[^>]*>.*?</a>",
            re.DOTALL,
        )
        found = {
            name: changing.sub(b"", data)
            for name, data in files(folder / "episodes/001").items()
            # No weight of theirs moves, so the later episode prints these.
            if not name.endswith(("p6-1.html", "vl-1.html"))
        }
        # A back issue has no pictures for the video, and so no links to them.
        found["index.html"] = re.findall(rb'data-shows="[\w-]+"[^>]*>[^<]*', found["index.html"])
        assert len(found["index.html"]) > 20
        return found

    assert first_episode(later) == first_episode(site)
    assert "제2호" in text(later / "index.html")
    archive = (later / "archive.html").read_text(encoding="utf-8")
    assert 'href="episodes/001/questions/p1-6.html"' in archive
    assert 'href="episodes/001/models/odd.html"' in archive


def test_a_draft_is_marked_and_kept_from_search_engines(copy, site):
    draft = sites.build(copy, "--draft")
    for name in ("index.html", "episodes/002/answers/owl/p1-1.html"):
        assert b'content="noindex"' in (draft / name).read_bytes()
        assert "초안입니다".encode() in (draft / name).read_bytes()
    assert b"episodes/002" not in (draft / "feed.xml").read_bytes()
    assert b"noindex" not in (site / "index.html").read_bytes()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "content/pages/a.md",
            "[없음](/none.html) [닻](/errata.html#none)",
            "pages/a.md:1: /errata.html#none: no such anchor",
        ),
        ("content/answers/new.jsonl", "<<<<<<< HEAD\n", "answers/new.jsonl:1"),
        ("content/pages/a.md", "[밖](../../index.html)", "no such file"),
        ("content/pages/a.md", "글\n\n{{ radar owll }}", "a.md:3: this episode has no model"),
        ("content/pages/a.md", "---\ntitel: 제목\n---\n", "a.md:2: titel"),
        ("content/pages/a.md", "![그림](https://example.org/a.png)", "beside the article"),
        ("templates/site/glossary.html", "\n{{ missing }}", "templates/site/glossary.html:2"),
        ("templates/site/glossary.html", '<a href="/errata.html#none">', "#none: no such anchor"),
        ("templates/site/glossary.html", "{% if %}", "templates/site/glossary.html:1"),
        ("templates/strings/ko/mine.yaml", "episode_label: 제{n}호", "episode_label"),
    ],
)
def test_a_failed_build_names_the_cause_and_leaves_the_old_site(copy, site, name, content, message):
    copy.write(name, content)
    assert message in copy.axy("build", status=1).stderr
    assert files(copy.root / "public") == files(site)
    assert not list(copy.root.glob(".public*"))


def test_a_link_is_read_as_a_browser_reads_it(copy):
    copy.write("templates/static/C#.txt", "")
    copy.write("content/pages/a.md", "[글](/C#.txt)")
    assert "C#.txt: no such file" in copy.axy("build", status=1).stderr


def test_the_cache_follows_the_order_of_a_models_parameters(copy):
    for names in (("top_p", "top_k"), ("top_k", "top_p")):
        copy.model("owl", parameters=dict.fromkeys(names, 1))
        page = text(sites.build(copy, "--draft") / "episodes/002/models/owl.html")
        assert "{} 1 {} 1".format(*names) in page


def test_private_text_fails_the_build(copy):
    secret = "아직 아무에게도 보이지 않은 비공개 질문입니다"
    copy.question("p1-9", private=True, prompt=secret)
    copy.write("content/pages/leak.md", secret)
    assert "pages/leak.html" in copy.axy("build", status=1).stderr


def test_a_magazine_overrides_single_files_and_strings(copy):
    copy.write("templates/static/assets/base.css", "body { color: green }")
    copy.write("templates/strings/ko/mine.yaml", {"glossary": "낱말장"})
    copy.write("templates/site/parts/cases.html", "{% macro case(ed, case) %}내 틀{% endmacro %}")
    site = sites.build(copy)
    assert (site / "assets/base.css").read_text() == "body { color: green }"
    assert text(site / "glossary.html").startswith("낱말장")
    assert "내 틀" in text(site / "index.html")


def test_it_deletes_nothing_that_it_did_not_make(copy, tmp_path):
    mine = [
        copy.write(f"{name}/keep.txt", "mine")
        for name in ("other", "public/.git", "public/pages", "public/data/x")
    ]
    for out in (copy.root / "other", copy.root, copy.root / "content/site", tmp_path, mine[0]):
        copy.axy("build", "--out", out, status=1)
    (copy.root / "content/pages/about.md").unlink()
    copy.axy("build")
    assert [path.read_text() for path in mine] == ["mine"] * 4
    assert not (copy.root / "public/pages/about.html").exists()


def test_it_recovers_from_a_kill_between_the_two_renames(copy, site):
    (copy.root / "public").rename(copy.root / ".public.axy-old")
    copy.write(".public.axy-new/half.html", "")
    copy.axy("build")
    assert files(copy.root / "public") == files(site)
    assert not list(copy.root.glob(".public*"))


def test_two_builds_at_once_take_turns_and_leave_no_lock(copy, site, tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    command, env = [*AXY, "-C", copy.root, "build"], os.environ | {"TMPDIR": str(temporary)}
    builds = [subprocess.Popen(command, env=env) for _ in range(2)]
    assert [build.wait() for build in builds] == [0, 0]
    assert files(copy.root / "public") == files(site)
    assert not list(temporary.iterdir())


def test_without_an_address_the_404_page_links_from_the_hosts_root(weeks):
    links = re.findall(r'<a href="([^"]*)"', (weeks / "404.html").read_text(encoding="utf-8"))
    assert set(links) == {"/index.html", "/archive.html", "/search.html"}


def test_serve_shows_a_mistake_in_the_browser_and_outlives_it(copy):
    copy.write("content/pages/about.md", "{{ radar nobody }}")
    command = [*AXY, "-C", copy.root, "serve", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}

    def after_saving(client, text):
        before = client.get("/.axy/build").text
        copy.write("content/pages/about.md", text)
        for _ in range(1200):
            if client.get("/.axy/build").text != before:
                break
            time.sleep(0.05)
        return client.get("/pages/about.html").text

    with subprocess.Popen(command, **pipes) as server:
        try:
            address = server.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            with httpx.Client(base_url=address, trust_env=False) as client:
                assert client.get("/", headers={"Host": "elsewhere.example"}).status_code == 403
                assert "about.md:1: this episode has no model" in client.get("/").text
                page = after_saving(client, "고쳐 쓴 글")
                assert "고쳐 쓴 글" in page and "build-error" not in page
                missing = client.get("/a/b.html")
                assert missing.status_code == 404
                assert f'href="{address}index.html"' in missing.text
                page = after_saving(client, "[없음](/<b>.html)")
                assert "고쳐 쓴 글" in page and "about.md:1: /&lt;b&gt;.html: no such file" in page
                assert any("Broken links" in line for line in server.stderr)
        finally:
            server.terminate()
    assert server.returncode == 0


def test_an_address_given_for_one_build_leaves_the_digest_alone(copy, site):
    copy.axy("build", "--url", "https://pages.example/sub")
    built = files(copy.root / "public")
    assert built["data/SHA256SUMS"] == files(site)["data/SHA256SUMS"]
    assert b'href="https://pages.example/sub/index.html"' in built["404.html"]
    assert b"<loc>https://pages.example/sub/index.html</loc>" in built["sitemap.xml"]
