"use client";
// The element is imported on the server too, and is defined before the page is hydrated.
import "toolmock/editor";

export { default } from "../page.jsx";
