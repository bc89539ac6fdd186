import ast
from collections import defaultdict

from scorer.magazine.paths import SHIPPED


def test_no_two_classes_share_a_name():
    files = defaultdict(list)
    for path in (*SHIPPED.glob("scorer/**/*.py"), *SHIPPED.glob("site_src/**/*.py")):
        for node in ast.parse(path.read_bytes()).body:
            if isinstance(node, ast.ClassDef):
                files[node.name.lstrip("_")].append(path.name)
    assert len(files) > 100
    assert {name: places for name, places in files.items() if len(places) > 1} == {}
