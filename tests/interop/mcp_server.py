"""A notes server on the official MCP SDK (the `mcp` package, version 2), for mcp_spec.lua. Given a port, it speaks HTTP."""

import sys
from typing import Annotated, Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

server = MCPServer("notes", log_level="CRITICAL")


class Author(BaseModel):
    name: str


class Note(BaseModel):
    note_id: int
    text: str
    author: Author | None = None


notes: list[Note] = []


@server.tool()
def add_note(text: str, author: Author | None = None) -> Note:
    """Save a note."""
    notes.append(Note(note_id=len(notes) + 1, text=text, author=author))
    return notes[-1]


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def read_note(note_id: int) -> Note:
    """Show one note."""
    if not 1 <= note_id <= len(notes):
        raise ToolError(f"there is no note {note_id}")
    return notes[note_id - 1]


@server.tool(name="notes.tag")
def tag(shelf: Annotated[str, Field(json_schema_extra={"x-mcp-header": "Shelf"})], value: Any) -> list[str]:
    """Tag a shelf, or clear its tag with null."""
    return [shelf, repr(value)]


if len(sys.argv) > 1:
    server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1]))
else:
    server.run()
