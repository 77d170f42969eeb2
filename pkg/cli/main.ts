#!/usr/bin/env node
import { Command } from "commander";

new Command("toolmock").description("Answers an AI agent's tool calls from scripted mock sets.").parse();
