// The token lives as long as the tab does. Open tabs hand it to new ones, and sign out together.

const KEY = "batchgate-token";
const tabs = new BroadcastChannel(KEY);

export const token = () => sessionStorage.getItem(KEY);
export const tokenChanges = new EventTarget();

function change(value, reason) {
  if (value) sessionStorage.setItem(KEY, value);
  else sessionStorage.removeItem(KEY);
  tokenChanges.dispatchEvent(new CustomEvent("change", { detail: reason }));
}

export const keepToken = (value) => change(value);
export const dropToken = (reason) => change(null, reason);
export const askOtherTabs = () => tabs.postMessage({ ask: true });

export function signOut() {
  tabs.postMessage({ signOut: true });
  dropToken();
}

tabs.onmessage = ({ data }) => {
  if (data.ask && token()) tabs.postMessage({ token: token() });
  if (data.token && !token()) keepToken(data.token);
  if (data.signOut) dropToken();
};
