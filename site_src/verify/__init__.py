"""The check of a built site's pages against its data."""
