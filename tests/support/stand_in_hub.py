"""A server on this machine that answers the few requests of huggingface_hub that saving and loading make."""

import base64
import hashlib
import json
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

TOKEN = "hf_stand_in"


@dataclass
class Repository:
    private: bool
    files: dict = field(default_factory=lambda: {".gitattributes": b"*.safetensors filter=lfs"})

    @property
    def commit(self):
        return hashlib.sha1(b"".join(self.files.values())).hexdigest()


class StandInHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.repositories = {}
        self.failure = None  # a status for every request, or "hang up"


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *details):
        pass

    def reply(self, content, status=200, headers=None):
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.server.failure == "hang up":
            return
        if self.server.failure:
            return self.reply({"error": "refused"}, self.server.failure)
        has_token = self.headers.get("Authorization") == f"Bearer {TOKEN}"
        path = unquote(urlsplit(self.path).path)
        if self.command == "POST" and not has_token:
            return self.reply({}, 401, {"X-Error-Message": "Invalid credentials in Authorization header"})
        if path == "/api/validate-yaml":
            return self.reply({})
        if path == "/api/repos/create":
            return self.create(json.loads(body))
        owner, name, *rest = path.removeprefix("/api/models").split("/")[1:]
        repository = self.server.repositories.get(f"{owner}/{name}")
        if repository is None or (repository.private and not has_token):
            return self.reply({}, 404 if has_token else 401, {"X-Error-Code": "RepoNotFound"})
        action, revision, *file = rest or ["revision", "main"]
        if revision not in ("main", repository.commit):
            return self.reply({}, 404, {"X-Error-Code": "RevisionNotFound"})
        getattr(self, action)(repository, body or "/".join(file))

    do_GET = do_HEAD = do_POST = answer

    def create(self, asked):
        name = f"{asked['organization']}/{asked['name']}"
        status = 409 if name in self.server.repositories else 200
        is_private = asked.get("private") or asked.get("visibility") == "private"
        self.server.repositories.setdefault(name, Repository(is_private))
        self.reply({"url": f"{self.server.address}/{name}"}, status)

    def revision(self, repository, _):
        siblings = [{"rfilename": name} for name in repository.files]
        self.reply({"id": "a/b", "sha": repository.commit, "private": repository.private, "siblings": siblings})

    def tree(self, repository, _):
        files = repository.files.items()
        self.reply([{"type": "file", "path": name, "size": len(content), "oid": "0"} for name, content in files])

    def resolve(self, repository, name):
        content = repository.files[name]
        self.reply(content, headers={"X-Repo-Commit": repository.commit, "ETag": hashlib.sha1(content).hexdigest()})

    def preupload(self, repository, body):
        files = json.loads(body)["files"]
        self.reply({"files": [file | {"uploadMode": "regular", "shouldIgnore": False} for file in files]})

    def commit(self, repository, body):
        header, *files = [json.loads(line)["value"] for line in body.splitlines()]
        if header.get("parentCommit") != repository.commit:
            return self.reply({}, 412)
        repository.files |= {file["path"]: base64.b64decode(file["content"]) for file in files}
        self.reply({"commitUrl": f"{self.server.address}/a/b/commit/0", "commitOid": repository.commit})
