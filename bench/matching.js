import { printRatios, race } from "./support/measure.js";
import { peers } from "./support/peers.js";
import { casesOf, checked, textsOf, toolmock } from "./support/workload.js";

export default async function matching() {
  const texts = textsOf(50);
  const rivals = Object.entries({ toolmock: toolmock(casesOf(50)), ...peers() });
  const times = race({
    ...Object.fromEntries(rivals.map(([name, matcher]) => [name, checked(matcher, texts)])),
    "JSON.parse alone": (index) => JSON.parse(texts[index % texts.length] ?? ""),
    "toolmock, 5,000 cases": checked(toolmock(casesOf(5000)), textsOf(5000)),
  });
  printRatios("Argument text to decision, 50 cases of 3 conditions", times);
}
