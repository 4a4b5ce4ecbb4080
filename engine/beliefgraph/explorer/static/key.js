// The API key lives as long as the tab. A new tab asks the open ones for it, so that links work.

const NAME = "beliefgraph.key";
const ASKING_MILLISECONDS = 150;
const tabs = new BroadcastChannel(NAME);

export const currentKey = () => sessionStorage.getItem(NAME);
export const keepKey = (key) => sessionStorage.setItem(NAME, key);
export const dropKey = () => sessionStorage.removeItem(NAME);

function leave() {
  // The console's draft goes with the key.
  sessionStorage.clear();
  location.reload();
}

export function signOut() {
  tabs.postMessage({ signOut: true });
  leave();
}

export function keyFromAnotherTab() {
  return new Promise((resolve) => {
    tabs.addEventListener("message", ({ data }) => data.key && resolve(data.key));
    tabs.postMessage({ wanted: true });
    setTimeout(resolve, ASKING_MILLISECONDS, null);
  });
}

tabs.addEventListener("message", ({ data }) => {
  if (data.wanted && currentKey()) tabs.postMessage({ key: currentKey() });
  if (data.signOut) leave();
});
