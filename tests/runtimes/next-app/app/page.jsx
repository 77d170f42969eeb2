"use client";
import { useState } from "react";
import { SetEditor } from "./set-editor.jsx";

export default function Page() {
  const [text, setText] = useState('{"name": "From the server", "tools": {"ping": {"otherwise": {}}}}');
  const tools = [
    { name: "ping", description: "Says that the service is up.", input_schema: { type: "object" } },
  ];
  return (
    <main>
      <output>{text}</output>
      <div style={{ display: "flex" }}>
        <SetEditor value={text} tools={tools} onChange={setText} />
      </div>
    </main>
  );
}
