"""Other tools' files. Each tool's module has `read(path, score) -> ToolResults`."""
