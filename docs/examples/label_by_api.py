"""Label five tables through the API, taking the suggestion where there is one.

python label_by_api.py http://127.0.0.1:8000/api/projects/patents/ TOKEN
"""

import sys
import uuid

import requests

project, token = sys.argv[1:]
api = requests.Session()
api.headers["Authorization"] = f"Token {token}"

handout = api.post(f"{project}next/", json={"count": 5})
handout.raise_for_status()
for item in handout.json()["items"]:
    labels = item["suggestion"]["labels"] if item["suggestion"] else ["OTHER"]
    # The key makes it safe to send the same answer again after a lost reply.
    answer = {"item": item["id"], "labels": labels, "key": str(uuid.uuid4())}
    api.post(f"{project}annotations/", json=answer).raise_for_status()
    print(item["document"], item["source_id"], *labels)
