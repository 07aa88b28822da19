"""What the columns of a table hold: roles, labels, dates, encodings and checks."""
