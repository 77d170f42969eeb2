export * from "../adapters/network/mock-network.js";
