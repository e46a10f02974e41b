"""Write small Excel and OpenDocument workbooks. Each takes a dict of sheets, and a sheet is a list of rows."""

import io
import zipfile
from xml.sax.saxutils import escape, quoteattr

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_ODF = "urn:oasis:names:tc:opendocument:xmlns"


def xlsx(sheets, hidden=()):
    """A sheet may also be a dict of rows by number, and a row a dict of values by column. `#N/A` is an error."""
    files, listed, related = {}, "", ""
    for index, (name, rows) in enumerate(sheets.items(), 1):
        rows = rows if isinstance(rows, dict) else dict(enumerate(rows, 1))
        data = "".join(f'<row r="{number}">{_xlsx_cells(number, row)}</row>' for number, row in rows.items())
        files[f"xl/worksheets/sheet{index}.xml"] = f"<worksheet {_MAIN}><sheetData>{data}</sheetData></worksheet>"
        state = "hidden" if name in hidden else "visible"
        listed += f'<sheet name={quoteattr(name)} sheetId="{index}" state="{state}" r:id="r{index}"/>'
        related += f'<Relationship Id="r{index}" Type="{_RELATIONS}/worksheet" Target="worksheets/sheet{index}.xml"/>'
    files["xl/workbook.xml"] = f'<workbook {_MAIN} xmlns:r="{_RELATIONS}"><sheets>{listed}</sheets></workbook>'
    files["xl/_rels/workbook.xml.rels"] = f"<Relationships>{related}</Relationships>"
    main = f'<Relationship Id="r0" Type="{_RELATIONS}/officeDocument" Target="xl/workbook.xml"/>'
    return _zipped({**files, "_rels/.rels": f"<Relationships>{main}</Relationships>"})


def _xlsx_cells(number, row):
    cells = ""
    for column, value in (row if isinstance(row, dict) else dict(zip("ABCDEFGH", row, strict=False))).items():
        if value == "#N/A":
            cells += f'<c r="{column}{number}" t="e"><v>{value}</v></c>'
        elif isinstance(value, str):
            cells += f'<c r="{column}{number}" t="inlineStr"><is><t xml:space="preserve">{escape(value)}</t></is></c>'
        elif value is not None:
            cells += f'<c r="{column}{number}"><v>{value}</v></c>'
    return cells


def ods(sheets, repeated=1):
    """Each row stands for as many as are `repeated`."""

    def cell(value):
        if isinstance(value, str):
            lines = "".join(f"<text:p>{escape(line)}</text:p>" for line in value.split("\n"))
            return f'<table:table-cell office:value-type="string">{lines}</table:table-cell>'
        number = "" if value is None else f'office:value-type="float" office:value="{value}"'
        return f"<table:table-cell {number}/>"

    def row(values):
        return (
            f'<table:table-row table:number-rows-repeated="{repeated}">{"".join(map(cell, values))}</table:table-row>'
        )

    tables = "".join(
        f"<table:table table:name={quoteattr(name)}>{''.join(map(row, rows))}</table:table>"
        for name, rows in sheets.items()
    )
    spaces = " ".join(f'xmlns:{name}="{_ODF}:{name}:1.0"' for name in ("office", "table", "text"))
    body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    return _zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": f'<manifest:manifest xmlns:manifest="{_ODF}:manifest:1.0"/>',
            "content.xml": f"<office:document-content {spaces}>{body}</office:document-content>",
        }
    )


def _zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return stream.getvalue()
