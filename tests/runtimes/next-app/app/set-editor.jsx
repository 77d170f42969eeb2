"use client";
import { useEffect, useRef } from "react";

export function SetEditor({ value, tools, onChange }) {
  const ref = useRef(null);
  useEffect(() => void import("toolmock/editor"), []);
  useEffect(() => {
    const editor = ref.current;
    const listener = (event) => onChange(event.detail.value);
    editor.tools = tools;
    editor.addEventListener("change", listener);
    return () => editor.removeEventListener("change", listener);
  }, [tools, onChange]);
  return <toolmock-editor ref={ref} value={value} />;
}
