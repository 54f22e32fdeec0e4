import csv
import io


def as_csv(rows):
    """The bytes of a CSV file, from rows that have the same keys."""
    rows, text = list(rows), io.StringIO()
    writer = csv.DictWriter(text, rows[0])
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()
