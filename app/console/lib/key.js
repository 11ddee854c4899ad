// In sessionStorage the key survives a reload, and goes with the tab.
const ITEM = "facehull.key";

export const savedKey = () => sessionStorage.getItem(ITEM);
export const saveKey = (key) => sessionStorage.setItem(ITEM, key);
export const forgetKey = () => sessionStorage.removeItem(ITEM);
