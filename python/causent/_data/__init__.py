"""From what the user holds to columns on a time axis, and the rows that can be used."""
