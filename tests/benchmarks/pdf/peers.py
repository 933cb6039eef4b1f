"""Run by the peers' own Python: `peers.py READER PDF PAGES` prints its tables and CPU time as JSON."""

import json
import sys
import time


def camelot_tables(path, pages, flavor):
    import camelot

    found = camelot.read_pdf(path, pages=",".join(map(str, pages)) or "all", flavor=flavor)
    return [table.df.values.tolist() for table in found]


def img2table_tables(path, pages):
    from img2table.document import PDF
    from img2table.ocr import RapidOCR

    ocr = RapidOCR({"EngineConfig.onnxruntime.intra_op_num_threads": 1, "Global.log_level": "error"})
    # A scan's hidden text is somebody's OCR, and is left to camelot.
    pdf = PDF(
        path, pages=[page - 1 for page in pages] or None, pdf_text_extraction=sys.argv[1].endswith("text")
    )
    found = pdf.extract_tables(ocr=ocr, borderless_tables=True, implicit_rows=False, min_confidence=50)

    def once(row):  # it repeats a merged cell in each of its positions
        return ["" if n and cell.bbox == row[n - 1].bbox else cell.value or "" for n, cell in enumerate(row)]

    return [[once(row) for row in table.content.values()] for page in found.values() for table in page]


if __name__ == "__main__":
    reader, path, *pages = sys.argv[1:]
    name, _, flavor = reader.partition(" ")
    pages = list(map(int, pages))
    tables = camelot_tables(path, pages, flavor) if name == "camelot" else img2table_tables(path, pages)
    print("\n" + json.dumps({"tables": tables, "seconds": time.process_time()}))
