import type { JSONRPCMessage, Transport } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Session } from "../../session/session.js";
import { Unreadable } from "./exact-json.js";
import type { McpOptions } from "./options.js";
import { faultOf, journalRefusal } from "./refusals.js";
import { answerTo, type Message } from "./rpc.js";
import { Conversation } from "./server.js";

export interface Serving {
  started: Promise<void>;
  close(): Promise<void>;
}

/** Serves one client on a transport of either SDK. Its first message settles which revision is spoken. */
export function serveOnTransport(session: Session, options: McpOptions, transport: Transport): Serving {
  const conversation = new Conversation(session, options, () => serving.close());
  let started = Promise.resolve();
  const watched: Transport = {
    start: () => (started = transport.start()),
    send: (message, how) => transport.send(conversation.outgoing(message as Message) as JSONRPCMessage, how),
    close: () => transport.close(),
    setProtocolVersion: (version) => transport.setProtocolVersion?.(version),
  };

  // The transport's owner may be listening too.
  const { onmessage, onerror, onclose } = transport;
  transport.onmessage = (input, extra) => {
    onmessage?.(input, extra);
    const fault = faultOf(input);
    if (!fault) {
      conversation.incoming(input as Message);
      return watched.onmessage?.(input, extra);
    }
    journalRefusal(session, input, fault.error.message);
    transport.send(answerTo(Object(input), fault) as JSONRPCMessage).catch(() => {});
  };
  transport.onerror = (error) => {
    onerror?.(error);
    // This is all that the SDKs' own transports tell of a message that they could not read.
    if (error.name === "SyntaxError" || error.name === "ZodError")
      journalRefusal(session, new Unreadable(""), "Parse error: the message is not JSON-RPC 2.0");
  };
  transport.onclose = () => {
    onclose?.();
    watched.onclose?.();
    conversation.end("The connection closed before the call was read.");
  };

  // Despite its name, `serveStdio` serves any transport that lasts for a whole connection.
  const serving = serveStdio(({ era }) => conversation.server(era), { transport: watched });
  return { started, close: () => serving.close() };
}
