// The agent's own code. It knows nothing of mocks.

export function bookTool({ url, key, fetch }) {
  return async function book(args, signal) {
    const response = await fetch(`${url}/bookings`, {
      method: "POST",
      headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
      body: JSON.stringify(args),
      signal,
    });
    if (!response.ok) throw new Error(`the booking service answered ${response.status}`);
    return response.json();
  };
}

/** Stands in for a model that decides to book and then tells the user. */
export async function runAgent(book) {
  const { id } = await book({ slot: "s1", patient: "p7" });
  return `You are booked. Your reference is ${id}.`;
}
