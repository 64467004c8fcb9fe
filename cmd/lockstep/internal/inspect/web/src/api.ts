import type { Finding, Questions } from "./messages";

/** The server's reason for not answering. It has a finding if the game panicked or hung. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly stop?: Finding,
  ) {
    super(message);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
export const pause = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds));

const notPlayedYet = 202;

/** Waits while the match has not been played so far, unless stillWanted says to give up. */
async function post(name: string, question: object, signal?: AbortSignal, stillWanted = () => true): Promise<Response> {
  for (;;) {
    const response = await fetch(`api/${name}`, { method: "POST", body: JSON.stringify(question), signal });
    if (response.status === 200) {
      return response;
    }
    if (response.status === 403) {
      throw new Refusal(await response.text());
    }
    const refusal: { error: string; stop?: Finding } = await response.json();
    if (response.status !== notPlayedYet || !stillWanted()) {
      throw new Refusal(refusal.error, refusal.stop);
    }
    await pause(40);
  }
}

export async function ask<Name extends keyof Questions>(
  name: Name,
  question: Questions[Name][0],
  signal?: AbortSignal,
  stillWanted?: () => boolean,
): Promise<Questions[Name][1]> {
  return (await post(name, question, signal, stillWanted)).json();
}

export type Picture = { pixels: ImageData | null; note: string };

export async function askPicture(run: number, tick: number, stillWanted: () => boolean): Promise<Picture> {
  try {
    const response = await post("picture", { run, tick }, undefined, stillWanted);
    const about: { width: number; height: number; note: string } = JSON.parse(decodeURIComponent(response.headers.get("Picture") ?? ""));
    const bytes = new Uint8ClampedArray(await response.arrayBuffer());
    return { pixels: about.width > 0 ? new ImageData(bytes, about.width, about.height) : null, note: about.note };
  } catch (error) {
    return { pixels: null, note: messageOf(error) };
  }
}
