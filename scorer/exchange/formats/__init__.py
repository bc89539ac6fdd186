"""Other tools' files, with a module for each tool."""
