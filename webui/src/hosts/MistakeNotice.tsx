export const MistakeNotice = () => null;
