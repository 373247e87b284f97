export const PresetsPage = () => null;
