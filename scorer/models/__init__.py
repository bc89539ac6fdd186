"""Running models: the runner, names, costs, and `http` and `gguf` for reaching them."""
