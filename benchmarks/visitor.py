"""A visitor without a browser, who speaks Streamlit's protocol."""

import asyncio
import json
import re
import time
from typing import Any

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect
from websockets.typing import Subprotocol

MARK = re.compile(rb"visitor(\d+)")  # in the names of each one's file and classes


class Visitor:
    def __init__(self, address: str, number: int) -> None:
        self.address, self.number, self.page = address, number, ""
        self.widgets: dict[str, str] = {}  # ids by key, on the page in view
        self.faults: list[str] = []
        self.seen: set[int] = set()  # whose marks have arrived
        self.http = requests.Session()
        self.http.trust_env = False

    async def __aenter__(self) -> Visitor:
        await asyncio.to_thread(self.http.get, f"{self.address}/_stcore/health")
        stream = f"{self.address.replace('http', 'ws')}/_stcore/stream"
        protocols = [Subprotocol("streamlit")]
        self.socket = await connect(stream, subprotocols=protocols, max_size=None, proxy=None)
        await self.run()
        return self

    async def __aexit__(self, *_fault: object) -> None:
        await self.socket.close()
        self.http.close()

    async def _receive(self) -> ForwardMsg:
        data = await self.socket.recv(decode=False)
        self.seen |= set(map(int, MARK.findall(data)))
        message: ForwardMsg = ForwardMsg.FromString(data)
        return message

    async def run(self, *states: WidgetState, page: str | None = None, query: str = "") -> float:
        """Seconds until the script has ended."""
        self.page = self.page if page is None else page
        message, started = BackMsg(), time.perf_counter()
        message.rerun_script.page_name = self.page
        message.rerun_script.query_string = query
        message.rerun_script.widget_states.widgets.extend(states)
        await self.socket.send(message.SerializeToString())
        while True:
            answer = await self._receive()
            element = answer.delta.new_element
            if kind := element.WhichOneof("type"):
                content = getattr(element, kind)
                if kind == "exception" or (kind == "alert" and content.format == content.ERROR):
                    self.faults.append(str(content))
                if identity := getattr(content, "id", ""):
                    self.widgets[identity.split("-", 2)[2]] = identity
            if (
                answer.HasField("script_finished")
                and answer.script_finished == answer.FINISHED_SUCCESSFULLY
            ):
                return time.perf_counter() - started

    def _widget(self, name: str) -> WidgetState:
        key = [key for key in self.widgets if re.fullmatch(rf"{name}(_en)?(_\d+)?", key)][-1]
        return WidgetState(id=self.widgets[key])

    async def press(self, name: str, title: str) -> float:
        """One of the buttons of a setting."""
        state = self._widget(name)
        state.string_array_value.data.append(title)
        return await self.run(state)

    async def choose(self, name: str, title: str) -> float:
        """One entry of a list."""
        state = self._widget(name)
        state.string_value = title
        return await self.run(state)

    async def report(self, component: str, **states: Any) -> float:
        state = self._widget(component)
        state.json_value = json.dumps(states)
        return await self.run(state)

    async def upload(self, name: str, data: bytes) -> float:
        started, request = time.perf_counter(), BackMsg()
        request.file_urls_request.file_names.append(name)
        await self.socket.send(request.SerializeToString())
        while not (answer := await self._receive()).HasField("file_urls_response"):
            pass
        [urls] = answer.file_urls_response.file_urls
        token = {"X-Xsrftoken": self.http.cookies["_streamlit_xsrf"] or ""}
        sent = await asyncio.to_thread(
            self.http.put, self.address + urls.upload_url, files={name: (name, data)}, headers=token
        )
        sent.raise_for_status()
        state = self._widget("upload")
        state.file_uploader_state_value.uploaded_file_info.add(
            name=name, size=len(data), file_id=urls.file_id, file_urls=urls
        )
        await self.run(state)
        return time.perf_counter() - started
