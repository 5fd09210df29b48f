// The uploads that this browser has sent, with the tokens that let it change them.

import { ROOT } from "./root.js";

/** @typedef {{key: string, token: string, score: number}} SentUpload */

/** Referees below different paths of one host share its storage. */
const STORAGE_KEY = `replay2048 ${ROOT.pathname} uploads`;

/** @returns {SentUpload[]} The latest comes first. */
export function sentUploads() {
  try {
    const stored = JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "[]");
    return Array.isArray(stored) ? stored : [];
  } catch {
    return [];
  }
}

/** @param {SentUpload[]} uploads */
export function saveSentUploads(uploads) {
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(uploads));
  } catch {
    // The upload is still there, and the organiser can remove it.
  }
}
