"""Writing and reading small workbooks, as a user's spreadsheet program would."""

import openpyxl


def write_workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def workbook_rows(path):
    header, *rows = openpyxl.load_workbook(path).active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def edit_workbook(path, edits):
    """`edits` has the new cells, by column, of some rows, which count from 0 under the header."""
    book = openpyxl.load_workbook(path)
    header = [cell.value for cell in book.active[1]]
    for row, cells in edits.items():
        for column, value in cells.items():
            book.active.cell(row + 2, header.index(column) + 1).value = value
    book.save(path)
