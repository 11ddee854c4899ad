const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const EXACT_MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
const PERCENT = new Intl.NumberFormat(undefined, { style: "percent", maximumSignificantDigits: 2 });
const MINUTE_MS = 60_000;

export const moment = (iso) => MOMENT.format(new Date(iso));
export const exactMoment = (iso) => EXACT_MOMENT.format(new Date(iso));
export const percent = (share) => PERCENT.format(share);
export const count = (number, noun) => `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;
export const seconds = (time) => `${time.toFixed(1)} s`;

/** Some methods' residuals are tiny, and would all read as 0.000. */
export const figure = (value) => (value && Math.abs(value) < 0.001 ? value.toExponential(1) : value.toFixed(3));

/** As a datetime-local input wants it. */
export function localMinute(date) {
  return new Date(date - date.getTimezoneOffset() * MINUTE_MS).toISOString().slice(0, 16);
}
