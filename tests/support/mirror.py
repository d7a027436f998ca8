"""A mirror of NVIDIA's redistributable archives on the loopback address, which can misbehave."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.archives import flipped


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        mirror = self.server.mirror
        body = mirror.files.get(self.path)
        start = int(self.headers.get("Range", "bytes=0-")[len("bytes=") : -1])
        is_archive = "-archive." in self.path or self.path.endswith((".tgz", ".zip", ".whl"))
        fault = mirror.faults.pop(0) if is_archive and mirror.faults else None
        if is_archive:
            mirror.offsets.append(start)
        if body is None or fault == "busy":
            self.send_error(404 if body is None else 503)
            return
        start = 0 if fault == "no-ranges" else start
        rest = (flipped(body, len(body) - 1) if fault == "corrupt" else body)[start:]
        self.send_response(206 if start else 200)
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(body) - 1}/{len(body)}")
        self.send_header("Content-Length", str(len(rest)))
        self.end_headers()
        self.wfile.write(rest[: len(rest) // 3] if fault in ("drop", "stall") else rest)
        if fault == "stall":
            self.rfile.read()  # Until the client gives up.

    def do_HEAD(self):
        body = self.server.mirror.files.get(self.path)
        if body is None or not self.server.mirror.answers_head:
            self.send_error(404 if self.server.mirror.answers_head else 501)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()

    def log_message(self, *_):
        pass


class Mirror:
    def __init__(self):
        self.files = {}
        self.answers_head = True
        self.faults = []  # One for each request of an archive.
        self.offsets = []  # Where each of those requests started.
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.mirror = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def publish(self, folder, release, key, version, platform, archives, index=True):
        """`archives` maps each variant such as cuda11, or else None, to a name and its bytes."""
        entries = {}
        for variant, (name, content) in archives.items():
            path = f"{key}/{platform}/{name}"
            self.files[f"/{folder}/{path}"] = content
            entries[variant] = {
                "relative_path": path,
                "sha256": hashlib.sha256(content).hexdigest(),
                "md5": hashlib.md5(content).hexdigest(),
                "size": str(len(content)),
            }
        component = {"name": key, "license": key, "license_path": f"{key}/LICENSE.txt"}
        component |= {"version": version, platform: entries.get(None, entries)}
        manifest = f"redistrib_{release}.json"
        document = json.loads(self.files.get(f"/{folder}/{manifest}", "{}"))
        document |= {"release_date": "2023-12-05", "release_label": release, key: component}
        self.files[f"/{folder}/{manifest}"] = json.dumps(document).encode()
        if index:
            link = f"<li><a href='{manifest}'>{manifest}</a></li>".encode()
            self.files[f"/{folder}/"] = self.files.get(f"/{folder}/", b"") + link

    def offer_wheel(self, package, name, content):
        """With a page of the form that NVIDIA's package index has."""
        self.files[f"/{package}/{name}"] = content
        link = f'<a href="{name}#sha256={hashlib.sha256(content).hexdigest()}">{name}</a>'
        self.files[f"/{package}/"] = self.files.get(f"/{package}/", b"") + link.encode()
