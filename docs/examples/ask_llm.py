"""chemtables extract patents/ | python ask_llm.py URL MODEL > llm.jsonl"""

import json
import re
import sys
from urllib.request import Request, urlopen

LABELS = {  # your scheme's; the full guideline makes a better prompt
    "SPECT": "spectra",
    "PHYS": "physical data",
    "IDE": "names or structures of compounds",
    "RX": "reactions",
    "PHARM": "biological activity",
    "COMPOSITION": "ingredients of mixtures",
    "PROPERTY": "properties of mixtures or materials",
    "OTHER": "none of these",
}
TASK = f"Answer with only the one code that fits this patent table best: {json.dumps(LABELS)}"
url, model = sys.argv[1:]

for table in map(json.loads, sys.stdin.buffer):
    shown = json.dumps([table["caption"], *table["rows"][:15]], ensure_ascii=False)
    body = {"model": model, "messages": [{"role": "user", "content": f"{TASK}\n{shown}"}]}
    request = Request(
        f"{url}/chat/completions", json.dumps(body).encode(), {"Content-Type": "application/json"}
    )
    with urlopen(request, timeout=300) as response:
        answer = json.load(response)["choices"][0]["message"]["content"]
    if labels := [word for word in re.findall(r"\w+", answer) if word in LABELS][:1]:
        print(json.dumps({"document": table["document"], "table": table["table"], "labels": labels}))
