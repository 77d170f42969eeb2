#!/usr/bin/env node
import "./index.js"; // Gives the engine its wasm.
import "../cli/main.js";
