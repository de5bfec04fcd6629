"""A Messages API on loopback that answers from a script, and keeps what it was asked."""

import json
import threading
import uuid
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

COMPACT_MARKER = "create a detailed summary of"  # from the client's compaction prompt


@dataclass
class Tool:
    name: str
    input: dict


@dataclass
class Turn:
    """One response. Turns are used once each, in order; an error is repeated for every retry."""

    text: str = ""
    tools: list[Tool] = field(default_factory=list)
    status: int = 200


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


def _blocks(turn):
    if turn.text:
        yield {"type": "text", "text": ""}, {"type": "text_delta", "text": turn.text}
    for tool in turn.tools:
        use = {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex[:24]}", "name": tool.name, "input": {}}
        yield use, {"type": "input_json_delta", "partial_json": json.dumps(tool.input)}


def _events(turn, model):
    message = {"id": f"msg_{uuid.uuid4().hex[:24]}", "type": "message", "role": "assistant", "model": model}
    usage = {"input_tokens": 1000, "output_tokens": 50}
    yield {"type": "message_start", "message": {**message, "content": [], "usage": usage}}
    for index, (start, delta) in enumerate(_blocks(turn)):
        yield {"type": "content_block_start", "index": index, "content_block": start}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    reason = "tool_use" if turn.tools else "end_turn"
    yield {"type": "message_delta", "usage": usage, "delta": {"stop_reason": reason, "stop_sequence": None}}
    yield {"type": "message_stop"}


class ScriptedAPI(ThreadingHTTPServer):
    """Serves from construction until `shutdown()`."""

    def __init__(self, turns):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.turns = list(turns)
        self.requests = {"main": [], "compact": [], "side": []}
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def answer(self, body):
        last = [message for message in body["messages"] if message["role"] == "user"][-1:]
        if any(COMPACT_MARKER in text for text in strings(last)):
            self.requests["compact"].append(body)
            return Turn("<summary>\nA scripted summary.\n</summary>")
        if not body.get("tools"):
            self.requests["side"].append(body)
            return Turn("A scripted reply.")
        self.requests["main"].append(body)
        if not self.turns:
            return Turn("The script has ended.")
        return self.turns.pop(0) if self.turns[0].status == 200 else self.turns[0]


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def _send(self, status, content_type, text):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.end_headers()
        self.wfile.write(text.encode())

    def do_POST(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        scripted = self.path.split("?")[0] == "/v1/messages"
        body = json.loads(raw) if scripted else {}
        turn = self.server.answer(body) if scripted else Turn("not scripted", status=404)
        if turn.status == 200:
            events = _events(turn, body["model"])
            stream = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
            self._send(200, "text/event-stream", stream)
        else:
            error = {"type": "error", "error": {"type": "invalid_request_error", "message": turn.text}}
            self._send(turn.status, "application/json", json.dumps(error))
