// Output that was written for a terminal, as plain text.

const ESCAPES =
  /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]/g;

/** Of a line that was drawn over and over, as progress bars are, only the last drawing stays. */
const lastDrawing = (line) => line.split("\r").findLast(Boolean) ?? "";

export const plainText = (text) => text.replace(ESCAPES, "").split("\n").map(lastDrawing).join("\n");
