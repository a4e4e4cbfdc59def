"""Checks that each source directory includes headers only from itself and from earlier directories."""
import re
import sys
from pathlib import Path

# The dependency order. "." stands for the files directly in the top-level directory.
LAYERS = {
    "core": "include base math physics json map scene animation fog weather actor fracture shatter import frame scenario sim snapshot api",
    "render": "image hud gl geometry trace shading effects quality .",
    "cli": "base platform options output serialize jobs export video run preview report digest golden bench commands .",
}
ORDER = [f"{top}/{name}" for top, names in LAYERS.items() for name in names.split()]

# The renderer's input is plain data: it may not include JSON, or any directory of core after the frame.
HIDDEN_FROM_RENDER = {"core/json", *ORDER[ORDER.index("core/frame") + 1 : ORDER.index("render/image")]}

INCLUDE_PATTERN = re.compile(r'\s*#\s*include\s*(?:"([^"]+)"|<((?:fogsim|core|render|cli|tests)/[^>]+)>)')


def get_layer(path):
    """Returns the entry of ORDER for a path relative to the repository root."""
    return f"{path.parts[0]}/{path.parts[1] if len(path.parts) > 2 else '.'}"


def resolve_include(source, name):
    """Returns the path relative to the repository root of the file that `source` includes as `name`."""
    for directory in (source.parent, Path("core/include")):
        if (directory / name).exists():
            return (directory / name).resolve().relative_to(Path.cwd())
    return Path(name)


def is_include_allowed(source_layer, target_layer):
    if source_layer.startswith("render/") and target_layer in HIDDEN_FROM_RENDER:
        return False
    return target_layer in ORDER[: ORDER.index(source_layer) + 1]


def find_violations(source):
    """Yields a message for each include directive of `source` that violates the order."""
    source_layer = get_layer(source)
    if source_layer not in ORDER:
        yield f"{source}: {source_layer} is not in LAYERS"
        return
    for line_number, line in enumerate(source.read_text(encoding="utf-8").splitlines(), 1):
        if match := INCLUDE_PATTERN.match(line):
            target = resolve_include(source, match[1] or match[2])
            if not is_include_allowed(source_layer, get_layer(target)):
                yield f"{source}:{line_number}: {source_layer} may not include {target}"


def main():
    sources = sorted(source for top in LAYERS for source in Path(top).rglob("*.[ch]"))
    violations = [message for source in sources for message in find_violations(source)]
    sys.exit("\n".join(violations) or None)


if __name__ == "__main__":
    main()
