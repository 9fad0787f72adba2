"""SiTNER: margins, their loss, and pseudo data made by insertion. See docs/papers.md."""
