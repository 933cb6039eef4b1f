"""Bodies without a Content-Length, on the real server."""

from tests.support.caller import Caller
from tests.support.install import Install


def in_chunks(body, size):
    return (body[start : start + size] for start in range(0, len(body), size))


def test_a_chunked_body_is_read(tmp_path):
    (tmp_path / "first.csv").write_text("Example,Yield\n1,71\n")
    with Install.migrated(tmp_path / "home") as install:
        install.command("import", tmp_path / "first.csv", "--project", "patents")
        manager = Caller.joining(install, "patents", "lead", "manager")
        install.serve("web")
        person = manager.call("POST", "members/", json={"name": "ann"})[0].json()["id"]

        def patch(body, size):
            response = manager.http.patch(f"{manager.url}members/{person}/", in_chunks(body, size))
            assert response.request.headers["Transfer-Encoding"] == "chunked"
            return response.status_code

        assert patch(b" " * 2_000_000 + b'{"active": false}', 999) == 204
        assert [m["active"] for m in manager.get("members/") if m["id"] == person] == [False]
        assert patch(b" " * 2_700_000 + b'{"active": true}', 65_536) == 413
        assert manager.http.post(f"{manager.url}archived/", iter([])).status_code == 204
        manager.call("DELETE", "archived/")

        table = b"Example,Yield\n" + b"1,71\n" * 700_000
        head = b'--cut\r\nContent-Disposition: form-data; name="files"; filename="long.csv"\r\n\r\n'
        form = in_chunks(head + table + b"\r\n--cut--\r\n", 50_000)
        manager.call(
            "POST", "imports/", data=form, headers={"Content-Type": "multipart/form-data; boundary=cut"}
        )
        [stored] = (install.home / "files").glob("projects/*/uploads/*")
        assert stored.read_bytes() == table
