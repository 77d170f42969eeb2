import "./index.js"; // Gives the engine its wasm.

export { type ServeOptions, serveMocks } from "../adapters/http/server.js";
export { recordModel, type RecordModelOptions } from "../adapters/model/record-model.js";
export type { FileDiagnostic } from "../node/diagnostics.js";
export { type LoadedJournal, loadJournal, type LoadJournalOptions } from "../node/journal-file/load.js";
export { lintFiles, loadMocks, type LoadOptions, readSet } from "../node/load-mocks.js";
export type { RunningServer } from "../node/loopback.js";
export type { RecordMissingOptions } from "../node/record-missing.js";
export { saveRecording, type SaveRecordingOptions } from "../node/save-recording.js";
