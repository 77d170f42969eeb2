import { expect, test } from "vitest";
import "../../pkg/entries/index.ts";
import { likelyType, readJsonRows, readSheet, sheetJson } from "../../www/editor/records/pasted.ts";

function rowsOf(text) {
  const sheet = readSheet(text);
  return sheetJson(
    sheet,
    sheet.names.map((_, at) => likelyType(sheet, at)),
  );
}

const clean = "id,name,zip,price,paid\n1,Ana,02134,1.50,true\n9007199254740993,Bø,90210,,false\n";
const expected =
  '[{"id":1,"name":"Ana","zip":"02134","price":1.50,"paid":true},{"id":9007199254740993,"name":"Bø","zip":"90210","price":null,"paid":false}]';

test.each(
  Object.entries({
    clean,
    "with a byte order mark and CRLF": `\ufeff${clean.replaceAll("\n", "\r\n")}`,
    "with mixed line ends": clean.replace("\n", "\r\n"),
    "with semicolons": clean.replaceAll(",", ";"),
    "from a spreadsheet": clean.replaceAll(",", "\t").replace("true", "TRUE"),
    "all in quotes": clean.replaceAll(/[^,\n]+/g, '"$&"'),
    padded: clean.replaceAll(",", ", "),
    "with empty rows and columns": `\n${clean.replaceAll("\n", ",,\n,,,,,,\n")}`,
  }),
)("CSV %s gives the same rows", (_, text) => expect(rowsOf(text)).toBe(expected));

test("a quoted value keeps its commas, quotes and line breaks, and a decimal comma is not guessed", () => {
  expect(JSON.parse(rowsOf('a,b\n"x, ""y""\nz","1,5"'))).toEqual([{ a: 'x, "y"\nz', b: "1,5" }]);
});

test.each([
  [`Customers\n${clean}`, "first line must name the columns"],
  [`Customers,,,,\n${clean}`, "Column 2 has no name"],
  [`${clean}Total: 2`, "Row 3 has 1 value"],
  ["a,a\n1,2", "Two columns are called “a”"],
  ['a,b\n"1,2', "quotation mark"],
])("CSV that could be misread is refused: %j", (text, words) => expect(() => readSheet(text)).toThrow(words));

test.each([
  ['[{"id": 1.0}]', '[{"id": 1.0}]'],
  ['{"a": {"n": 1}}', '{"a": {"n": 1}}'],
  ['{"jobs": [{"id": 1}], "next": null}', '[{"id": 1}]'],
  ['{"id": 1, "parts": [{"n": 1}]}', '[{"id": 1, "parts": [{"n": 1}]}]'],
])("the JSON %s has the rows %s", (text, rows) => expect(readJsonRows(text).source).toBe(rows));

test("JSON that holds no rows is refused", () => {
  expect(() => readJsonRows("[{}, 2]")).toThrow("Item 2 is not an object");
  expect(() => readJsonRows("[{},")).toThrow(/line 1/i);
});
