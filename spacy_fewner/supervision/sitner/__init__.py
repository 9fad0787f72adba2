"""SiTNER: margins, their loss, and pseudo data made by insertion."""
